// What the parts of a directive hold, for those of docutils, Sphinx and the usual extensions.

export interface DirectiveKind {
  /** `content`: the text starts on the directive's own line. `version`: it does so after one word. */
  argument: 'content' | 'version' | 'title' | 'name';
  body: 'prose' | 'code' | 'glossary' | 'toctree' | 'csv' | 'unknown';
}

const KINDS: [RegExp, DirectiveKind][] = [
  [
    /^(?:note|warning|tip|hint|important|caution|danger|error|attention|seealso|todo|epigraph|highlights|pull-quote|compound|header|footer|replace|impl-detail)$/,
    { argument: 'content', body: 'prose' },
  ],
  [/^(?:version-?(?:added|changed|removed)|(?:version-)?deprecated)$/, { argument: 'version', body: 'prose' }],
  [
    /^(?:admonition|topic|sidebar|rubric|table|list-table|contents|centered|tab|group-tab|tab-item|dropdown|card|grid-item-card|collapse)$/,
    { argument: 'title', body: 'prose' },
  ],
  [/^csv-table$/, { argument: 'title', body: 'csv' }],
  [/^glossary$/, { argument: 'name', body: 'glossary' }],
  [/^toctree$/, { argument: 'name', body: 'toctree' }],
  [
    /^(?:code|code-block|code-tab|sourcecode|literalinclude|math|include|highlight|doctest|test(?:code|output|setup|cleanup)|index|productionlist|autosummary|role|unicode|date|console|prompt|ipython|plot|tabularcolumns|(?:code|module|section)author)$/,
    { argument: 'name', body: 'code' },
  ],
  [
    /:|^auto|^(?:figure|container|only|ifconfig|class|rst-class|cssclass|hlist|tabs|tab-set|grid|grid-item|function|method|classmethod|staticmethod|attribute|property|data|exception|module|decorator|option|cmdoption|envvar|describe|object|confval|meta)$/,
    { argument: 'name', body: 'prose' },
  ],
];

export const directiveKind = (name: string): DirectiveKind =>
  KINDS.find(([pattern]) => pattern.test(name.toLowerCase()))?.[1] ?? { argument: 'name', body: 'unknown' };

export const PROSE_OPTION = /^(?:alt|caption|subtitle|synopsis|description|keywords)$/;

/** Fields whose names mean something to docutils or Sphinx. Others are only labels. */
export const KNOWN_FIELD =
  /^(?:[a-z]|(?:Abstract|Dedication|Address|Authors?|Contact|Copyright|Date|Organization|Revision|Status|Version)$)/;

export const DATA_FIELD =
  /^(?:r?type|vartype|meta|authors?|address|contact|organization|date|modified|revision|version|status|orphan|tocdepth|nosearch|slug|lang|template|tags|category|save_as|url)(?: |$)/i;
