import { type Command, Option } from 'commander';
import { backup } from '../backup/backup.ts';
import { restore } from '../backup/restore.ts';
import { commaList, type Reporter } from '../options.ts';

const projectOption = (): Option =>
  new Option('--project <id>', 'only this project and its workspaces; repeat it for more').argParser(commaList);

export function addBackupCommands(program: Command, report: Reporter): void {
  program
    .command('backup')
    .description("save the team's projects, with their history, and its members to one file")
    .argument('[file]', 'a new file, or a folder for it (default: wordferry-TEAM-TIME.jsonl.gz here)')
    .option('-o, --output <file>', 'the same as the argument')
    .addOption(projectOption())
    .option('--force', 'replace the file if it exists')
    .action((file, options) => report(() => backup(file ?? options.output, options)));
  program
    .command('restore')
    .description('bring a backup into a server that does not have its projects')
    .argument('<file>')
    .addOption(projectOption())
    .option('--as <id>', 'restore one project under another name')
    .option('--no-members', "leave out the team's members, keys and cap")
    .action((file, options) => report(() => restore(file, options)));
}
