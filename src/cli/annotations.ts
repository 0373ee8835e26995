// GitHub Actions workflow commands, which show a finding on its line in a pull request.
import { join, relative } from 'node:path';
import { toPosix } from './walk.ts';

export interface Annotation {
  level: 'error' | 'warning' | 'notice';
  file: string;
  line?: number | undefined;
  title: string;
  message: string;
}

/** Texts from locale files must not end the command or start another. */
const escapeData = (text: string): string => text.replace(/[%\r\n]/g, encodeURIComponent);
const escapeProperty = (text: string): string => text.replace(/[%\r\n:,]/g, encodeURIComponent);

/** `root` is the folder that `file` is relative to. GitHub wants a path from the top of the repository. */
export function annotationLine(root: string, { level, file, line, title, message }: Annotation): string {
  const path = toPosix(relative(process.env.GITHUB_WORKSPACE ?? root, join(root, file)));
  const properties = [
    `file=${escapeProperty(path)}`,
    ...(line ? [`line=${line}`] : []),
    `title=${escapeProperty(title)}`,
  ];
  return `::${level} ${properties.join(',')}::${escapeData(message)}`;
}
