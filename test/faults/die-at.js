// Loaded into the command, which it kills just before that change to a file whose number is in DIE_AT.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';

let left = Number(process.env.DIE_AT);
for (const name of ['writeFile', 'appendFile', 'copyFile', 'link', 'rename', 'rm', 'unlink', 'mkdir']) {
  const original = fs[`${name}Sync`];
  fs[`${name}Sync`] = (...args) => {
    // Removing what is not there changes nothing.
    if ((name !== 'rm' || fs.existsSync(args[0])) && left-- === 0) process.kill(process.pid, 'SIGKILL');
    return original(...args);
  };
}
syncBuiltinESMExports();
