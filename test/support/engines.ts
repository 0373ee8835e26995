// One loopback server that speaks every hosted provider's documented wire format.

import { text as readText } from 'node:stream/consumers';
import { serveOnLoopback } from './loopback.ts';

const LATIN = 'abcdefghijklmnopqrstuvwxyz';
const ALPHABETS = { ru: 'абцдефгхийклмнопщрстувшжыз', other: 'äbçdéfghïjklmñöpqrštüvwxÿž' };
const NOT_WORDS = /(<[^<>]+>|\{\{?\w+\}?\}|&#?\w+;|%(?:\d\$)?[sd@])/;

/** A translation that a test can predict: other letters, with tags and placeholders left alone. */
export function fake(text, lang = 'de') {
  const alphabet = ALPHABETS[lang.toLowerCase()] ?? ALPHABETS.other;
  const letter = (each) =>
    LATIN.includes(each) ? alphabet[LATIN.indexOf(each)] : alphabet[LATIN.indexOf(each.toLowerCase())].toUpperCase();
  return text
    .split(NOT_WORDS)
    .map((part, index) => (index % 2 ? part : part.replace(/[a-z]/gi, letter)))
    .join('');
}

const textIn = (content) => (typeof content === 'string' ? content : content.map(({ text }) => text).join(''));
const usage = { input_tokens: 1, output_tokens: 1 };

const llm = (system, user, wrap) =>
  system.startsWith('Transcribe all text') ? { system, items: [], wrap } : translating(system, user, wrap);

const translating = (system, user, wrap) => ({
  system,
  lang: /into [^\n]*?\(([\w-]+)\), as/.exec(system)[1],
  items: user.split('\n').map((line) => {
    const [id, key, text, notes = {}] = JSON.parse(line);
    return { id, key, text, notes };
  }),
  encode: (answers) => JSON.stringify({ translations: answers.map(({ id, text }) => ({ id, text })) }),
  wrap,
});

const mt = (lang, paragraphs, reply) => ({
  lang,
  items: paragraphs
    .map((html) => /^<p id="(\d+)">(.*)<\/p>$/s.exec(html))
    .map(([, id, text]) => ({ id: Number(id), text })),
  encode: (answers) => answers.map(({ id, text }) => `<p id="${id}">${text}</p>`),
  wrap: reply,
});

export const chatCompletion = (body) =>
  llm(textIn(body.messages[0].content), textIn(body.messages[1].content), (content, isCut) => ({
    id: 'c',
    object: 'chat.completion',
    created: 1,
    model: body.model,
    choices: [{ index: 0, message: { role: 'assistant', content }, finish_reason: isCut ? 'length' : 'stop' }],
    usage: { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 },
  }));

const APIS = {
  '/compatible/v1/chat/completions': chatCompletion,
  '/openai/v1/chat/completions': chatCompletion,
  '/openai/v1/responses': (body) =>
    llm(body.instructions ?? textIn(body.input[0].content), textIn(body.input.at(-1).content), (text) => ({
      id: 'r',
      created_at: 1,
      model: body.model,
      output: [
        { type: 'message', id: 'm', role: 'assistant', content: [{ type: 'output_text', text, annotations: [] }] },
      ],
      usage,
    })),
  '/anthropic/v1/messages': (body) =>
    llm(textIn(body.system), textIn(body.messages[0].content), (text, isCut) => ({
      id: 'm',
      type: 'message',
      role: 'assistant',
      model: body.model,
      content: [{ type: 'text', text }],
      stop_reason: isCut ? 'max_tokens' : 'end_turn',
      usage,
    })),
  '/gemini/v1beta/models/gemini-3.5-flash-lite:generateContent': (body) =>
    llm(textIn(body.systemInstruction.parts), textIn(body.contents[0].parts), (text, isCut) => ({
      candidates: [{ content: { role: 'model', parts: [{ text }] }, finishReason: isCut ? 'MAX_TOKENS' : 'STOP' }],
    })),
  '/deepl/v2/translate': (body) =>
    mt(body.target_lang, body.text, (texts) => ({
      translations: texts.map((text) => ({ detected_source_language: 'EN', text })),
    })),
  '/google/language/translate/v2': (body) =>
    mt(body.target, body.q, (texts) => ({
      data: { translations: texts.map((translatedText) => ({ translatedText })) },
    })),
  '/azure/translate': (body, query) =>
    mt(
      query.to,
      body.map(({ Text }) => Text),
      (texts) => texts.map((text) => ({ translations: [{ text, to: query.to }] })),
    ),
  '/libretranslate/translate': (body) => mt(body.target, body.q, (translatedText) => ({ translatedText })),
};

export const honest = ({ items, lang }) => items.map(({ id, text }) => ({ id, text: fake(text, lang) }));

export const hang = () => new Promise(() => {});

/**
 * `engines.answer(request)` decides each reply: answers; `{ content, isCut }` in place of the encoded answers; or
 * `{ status, headers, body }`. `engines.requests` has every request, and says which ones the caller hung up on.
 */
export async function startEngines() {
  const engines = { requests: [], answer: honest, inFlight: 0, mostInFlight: 0 };
  const serve = async (incoming, response) => {
    const url = new URL(incoming.url, 'http://127.0.0.1');
    const raw = await readText(incoming);
    const [body, query] = [JSON.parse(raw), Object.fromEntries(url.searchParams)];
    const request = {
      path: url.pathname,
      headers: incoming.headers,
      query,
      body,
      raw,
      time: Date.now(),
      ...APIS[url.pathname](body, query),
    };
    engines.requests.push(request);
    engines.mostInFlight = Math.max(engines.mostInFlight, ++engines.inFlight);
    response.on('close', () => {
      engines.inFlight--;
      request.isDropped = !response.writableFinished;
    });
    const reply = await engines.answer(request);
    const content = reply.status ? reply.body : request.wrap(reply.content ?? request.encode(reply), reply.isCut);
    response
      .writeHead(reply.status ?? 200, { 'Content-Type': 'application/json', ...reply.headers })
      .end(JSON.stringify(content ?? {}));
  };
  const { origin, stop } = await serveOnLoopback(serve);
  const urls = {
    compatible: '/v1',
    openai: '/v1',
    anthropic: '/v1',
    gemini: '/v1beta',
    deepl: '',
    google: '',
    azure: '',
    libretranslate: '',
  };
  return Object.assign(engines, {
    settings: {
      WORDFERRY_MODEL: 'compatible:test:1b',
      ...Object.fromEntries(
        Object.entries(urls).flatMap(([id, path]) => [
          [`${id.toUpperCase()}_URL`, `${origin}/${id}${path}`],
          [`${id.toUpperCase()}_API_KEY`, `${id}-secret`],
        ]),
      ),
    },
    /** Every text that was sent, in order. */
    sent: () => engines.requests.flatMap(({ items }) => items.map(({ text }) => text)),
    reset: () => Object.assign(engines, { requests: [], answer: honest, mostInFlight: 0 }),
    stop,
  });
}
