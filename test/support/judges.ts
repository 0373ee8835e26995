// Readers that are not ours, as judges of what we write.
import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { FluentBundle, FluentResource } from '@fluent/bundle';
import { parseBinary, parseOpenStep } from 'plist';
import { scratchFolder } from './folder.ts';

/** What `aapt2 compile` objects to, without line numbers, so that two versions of a file can be compared. */
export function aapt2Errors(res) {
  const { stderr, error } = spawnSync('aapt2', ['compile', '--dir', res, '-o', join(scratchFolder(), 'out.zip')], {
    encoding: 'utf8',
  });
  if (error) throw error;
  return stderr
    .split('\n')
    .filter(Boolean)
    .map((line) => line.replace(/:\d+:/, ':'));
}

/** Links the resources into an APK, and returns aapt2's listing of what an app would find in it. */
export function aapt2Dump(res) {
  const cwd = scratchFolder();
  const aapt2 = (...args) => execFileSync('aapt2', args, { cwd, encoding: 'utf8' });
  writeFileSync(join(cwd, 'AndroidManifest.xml'), '<manifest package="com.example.app"/>');
  aapt2('compile', '--dir', res, '-o', 'res.zip');
  aapt2('link', 'res.zip', '--manifest', 'AndroidManifest.xml', '-o', 'app.apk');
  return aapt2('dump', 'resources', 'app.apk');
}

/** Through libplist, which converts it to the binary form that apps ship. */
export function readStringsdict(file) {
  const binary = join(scratchFolder(), 'out.plist');
  execFileSync('plistutil', ['-i', file, '-o', binary]);
  return parseBinary(new Uint8Array(readFileSync(binary)));
}

/** A `.strings` file is an old-style property list without its braces. */
export function readStrings(file) {
  const bytes = readFileSync(file);
  return parseOpenStep(`{${new TextDecoder(bytes[0] === 0xff ? 'utf-16le' : 'utf-8').decode(bytes)}\n}`);
}

const run = (command, args, options = {}) =>
  execFileSync(command, args, { encoding: 'utf8', stdio: 'pipe', maxBuffer: 1e8, ...options });

/** Compiles with `msgfmt -c`, and gives the texts of the .mo file by `context\x04msgid`. */
export function readPo(file) {
  const mo = execFileSync('msgfmt', ['-c', '--endianness=little', '-o', '-', file], { stdio: 'pipe', maxBuffer: 1e8 });
  const stringAt = (table, index) => {
    const at = mo.readUInt32LE(table) + index * 8;
    return mo.subarray(mo.readUInt32LE(at + 4), mo.readUInt32LE(at + 4) + mo.readUInt32LE(at));
  };
  const decoder = new TextDecoder(/charset=(\S+)/.exec(stringAt(16, 0).toString())?.[1], { ignoreBOM: true });
  const pairs = Array.from({ length: mo.readUInt32LE(8) }, (_, index) =>
    [12, 16].map((table) => decoder.decode(stringAt(table, index)).split('\0')),
  );
  return Object.fromEntries(pairs.map(([[id, plural], texts]) => [id, plural === undefined ? texts[0] : texts]));
}

const JAVA_READER = `
import java.nio.file.*; import java.text.MessageFormat; import java.util.*;
public class Read {
  static String hex(String text) { return HexFormat.of().formatHex(text.getBytes(java.nio.charset.StandardCharsets.UTF_8)); }
  public static void main(String[] args) throws Exception {
    var bundle = new PropertyResourceBundle(Files.newInputStream(Path.of(args[0])));
    for (String key : bundle.keySet()) {
      String text = bundle.getString(key), formatted;
      try { formatted = new MessageFormat(text, Locale.ROOT).format(new Object[] { Integer.valueOf(args[1]), "B" }); }
      catch (IllegalArgumentException error) { formatted = ""; }
      System.out.println(hex(key) + " " + hex(text) + " " + hex(formatted));
    }
  }
}`;

/** Each value as ResourceBundle reads it, and as MessageFormat then shows it for a number and "B". */
export function readProperties(file, number = 7) {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, 'Read.java'), JAVA_READER);
  const rows = run('java', ['Read.java', file, String(number)], { cwd })
    .split('\n')
    .filter(Boolean);
  const fields = rows.map((row) => row.split(' ').map((hex) => Buffer.from(hex, 'hex').toString()));
  return Object.fromEntries(fields.map(([key, text, formatted]) => [key, { text, formatted }]));
}

const ruby = (script, ...args) => JSON.parse(run('ruby', ['-Ku', '-ryaml', '-rjson', '-rdate', '-e', script, ...args]));

export const readYaml = (file) => ruby('puts YAML.unsafe_load_file(ARGV[0]).to_json', file);

/** What the i18n gem gives for each `[key, arguments]`. */
export const railsTranslations = (file, locale, calls) =>
  ruby(
    `require "i18n"; I18n.load_path << ARGV[0]
     puts JSON.parse(ARGV[2], symbolize_names: true).map { |key, args| I18n.t!(key, locale: ARGV[1], **args) }.to_json`,
    file,
    locale,
    JSON.stringify(calls),
  );

export const QT_TOOLS = '/usr/lib/qt6/bin';

/** Compiles with `lrelease`, and gives the texts of the .qm file by `context::source`, with its complaints. */
export function readQt(file) {
  const qm = join(scratchFolder(), 'out.qm');
  const { status, stderr, error } = spawnSync(join(QT_TOOLS, 'lrelease'), ['-silent', file, '-qm', qm], {
    encoding: 'utf8',
  });
  if (status !== 0) throw error ?? new Error(stderr);
  const bytes = readFileSync(qm);
  const blockAt = (at) => bytes.subarray(at + 5, at + 5 + Math.max(0, bytes.readInt32BE(at + 1)));
  let section = 16;
  while (section < bytes.length && bytes[section] !== 0x69) section += 5 + blockAt(section).length;
  const texts = {};
  let message = { forms: [] };
  const end = section < bytes.length ? section + 5 + blockAt(section).length : 0;
  // Each field is a tag and a length: 3 a translation, 6 the source, 7 the context, 8 the comment. A lone 1 ends a message.
  for (let at = section + 5; at < end; at += bytes[at] === 1 ? 1 : 5 + blockAt(at).length) {
    if (bytes[at] === 3) message.forms.push(Buffer.from(blockAt(at)).swap16().toString('utf16le'));
    else if (bytes[at] !== 1) message[bytes[at]] = blockAt(at).toString();
    else {
      texts[`${message[7]}::${message[6]}${message[8] ? `::${message[8]}` : ''}`] = message.forms;
      message = { forms: [] };
    }
  }
  return { texts, complaints: stderr };
}

/** Through libxml2. */
export const xpath = (file, expression) =>
  run('xmllint', ['--xpath', `string(${expression})`, file]).replace(/\n$/, '');

const RESOURCES_READER = `
class Read { static void Main(string[] args) {
  foreach (System.Collections.DictionaryEntry each in new System.Resources.ResourceReader(args[0]))
    if (each.Value is string) System.Console.WriteLine(Encode(each.Key) + " " + Encode(each.Value));
}
static string Encode(object text) { return System.Convert.ToBase64String(System.Text.Encoding.UTF8.GetBytes((string) text)); } }`;

/** Compiles with Mono's `resgen`, and reads the result as an app does. */
export function readResx(file) {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, 'read.cs'), RESOURCES_READER);
  run('resgen', [file, 'out.resources'], { cwd });
  run('mcs', ['read.cs'], { cwd });
  const rows = run('mono', ['read.exe', 'out.resources'], { cwd }).split('\n').filter(Boolean);
  return Object.fromEntries(rows.map((row) => row.split(' ').map((field) => Buffer.from(field, 'base64').toString())));
}

/** Formats `id` or `id.attribute` with Fluent's own bundle, which throws at any fault. */
export function fluentFormatter(text, lang) {
  const bundle = new FluentBundle(lang, { useIsolating: false });
  bundle.addResource(new FluentResource(text));
  return (name, args) => {
    const [id, attribute] = name.split('.');
    const message = bundle.getMessage(id);
    return bundle.formatPattern(attribute ? message.attributes[attribute] : message.value, args);
  };
}
