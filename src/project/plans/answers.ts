import type { Problem } from '../../checks/check.ts';
import { checkAnswer, type Term } from '../../checks/glossary.ts';
import { isError } from '../../checks/index.ts';
import { McpToolError } from '../../errors.ts';
import { isCategory } from '../../message/message.ts';
import { SourceMessage } from '../../message/source-message.ts';
import { syntaxById } from '../../message/syntaxes/index.ts';
import { shortList } from '../../paging.ts';
import { commit } from '../commit.ts';
import { consult } from '../knowledge.ts';
import type { Actor, Store } from '../store.ts';
import { projectChanged } from './key-subject.ts';
import { type Answered, contextVersion, loadOffers, loadPlan, type Offer, type Plan } from './plan.ts';
import { subjectOf } from './subjects.ts';

export interface Submission {
  planId: string;
  translations: { id: string; text?: string | undefined; forms?: Record<string, string> | undefined }[];
}

export interface AnswerProblem extends Problem {
  id: string;
  key?: string | undefined;
}

/** An answer with one of these is outside the plan, as opposed to wrong. */
const NOT_OFFERED = new Set(['not_in_plan', 'plural_unexpected']);

const error = (code: string, message: string, hint: string): Problem => ({ code, severity: 'error', message, hint });

function checkOne(
  store: Store,
  plan: Plan,
  terms: readonly Term[],
  offer: Offer,
  { text, forms }: Submission['translations'][number],
): { problems: Problem[]; answered?: Answered } {
  const given = text ?? forms;
  if (given === undefined || (text !== undefined && forms !== undefined)) {
    return {
      problems: [
        error(
          'answer_shape',
          'An answer has either "text" or "forms".',
          'Give "forms" where the source has them, else "text".',
        ),
      ],
    };
  }
  const source = new SourceMessage(offer.source, offer.rules, syntaxById(offer.syntax));
  const strange = Object.keys(forms ?? {}).filter((name) => !isCategory(name));
  const known = forms && Object.fromEntries(Object.entries(forms).filter(([name]) => isCategory(name)));
  const message = source.normalize(known ?? given, plan.lang);
  const { sourceLang, context } = store.head.layout.config;
  const problems = checkAnswer(
    source,
    message,
    { lang: plan.lang, sourceLang, doNotTranslate: context.doNotTranslate ?? [] },
    terms,
  );
  if (strange.length > 0) {
    problems.push(
      error(
        'plural_unexpected',
        `Not a plural category: ${strange.join(', ')}.`,
        `Use ${source.categoriesFor(plan.lang).join(', ')}.`,
      ),
    );
  }
  return { problems, answered: { offer, message } };
}

function checkGroups(offers: readonly Offer[]): AnswerProblem[] {
  const groups = Map.groupBy(offers, ({ together }) => together?.id);
  return [...groups.values()].flatMap((members) => {
    const { id = '', key, together } = members[0] ?? {};
    if (!together || members.length >= together.size) return [];
    const message = `"${together.name}" is written whole, and only ${members.length} of its ${together.size} parts are here.`;
    return {
      id,
      key,
      ...error(
        'incomplete_group',
        message,
        'Send every item with this "together" in one call; some may be on the next page.',
      ),
    };
  });
}

/** Every problem of every answer. */
async function checkAnswers(
  store: Store,
  plan: Plan,
  { translations }: Submission,
): Promise<{ problems: AnswerProblem[]; answers: Answered[]; glossary: string }> {
  const offers = loadOffers(
    store,
    plan,
    translations.map(({ id }) => id),
  );
  const sources = Array.from(offers.values(), ({ source }) => source);
  const { terms, version } = await consult(store, {
    sourceLang: store.head.layout.config.sourceLang,
    lang: plan.lang,
    sources,
  });
  const seen = new Set<string>();
  const answers: Answered[] = [];
  const problems = translations.flatMap((answer): AnswerProblem[] => {
    const { id } = answer;
    const offer = offers.get(id);
    if (!offer)
      return [
        {
          id,
          ...error(
            'not_in_plan',
            'The plan did not offer this id.',
            'Use the "id" of a plan item. To reword a key, name it in the plan\'s "keys".',
          ),
        },
      ];
    if (seen.has(id))
      return [
        { id, key: offer.key, ...error('duplicate_id', 'This id is answered twice.', 'Send one answer for each id.') },
      ];
    seen.add(id);
    const checked = checkOne(store, plan, terms, offer, answer);
    if (checked.answered) answers.push(checked.answered);
    return checked.problems.map((problem) => ({ id, key: offer.key, ...problem }));
  });
  return { problems: problems.concat(checkGroups([...offers.values()])), answers, glossary: version };
}

export async function validateAnswers(
  store: Store,
  submission: Submission,
): Promise<{ valid: boolean; problems: AnswerProblem[] }> {
  const { problems } = await checkAnswers(store, loadPlan(store, submission.planId), submission);
  return { valid: !problems.some(isError), problems };
}

function refusal(
  code: 'NOT_IN_PLAN' | 'VALIDATION_FAILED',
  what: string,
  culprits: readonly AnswerProblem[],
  problems: readonly AnswerProblem[],
): McpToolError {
  const count = new Set(culprits.map(({ id }) => id)).size;
  const [first] = culprits;
  return new McpToolError(
    `Nothing was written: ${count} of the answers ${what}. ${first?.key ?? first?.id}: ${first?.message}`,
    {
      code,
      hints: ['Fix or leave out the answers in details.problems, and send the rest again with the same planId.'],
      details: { problems },
    },
  );
}

export interface Applied {
  revision: number;
  applied: number;
  files: string[];
  remaining: number;
  warnings: AnswerProblem[];
}

export function applyAnswers(store: Store, submission: Submission, actor: Actor): Promise<Applied> {
  return commit(store, { kind: 'apply', actor, request: submission }, async (draft) => {
    const plan = loadPlan(store, submission.planId);
    const subject = subjectOf(store, plan);
    const { problems, answers, glossary } = await checkAnswers(store, plan, submission);
    const errors = problems.filter(isError);
    const outside = errors.filter(({ code }) => NOT_OFFERED.has(code));
    if (outside.length > 0)
      throw refusal('NOT_IN_PLAN', 'gave an id or a plural form that the plan did not offer', outside, errors);
    subject.assertUnchanged(answers);
    if (contextVersion(store, plan.lang) !== plan.context)
      throw projectChanged("The project's context changed since the plan was made.", { context: true });
    if (glossary !== (plan.glossary ?? ''))
      throw projectChanged('The glossary changed since the plan was made.', { glossary: true });
    if (errors.length > 0) throw refusal('VALIDATION_FAILED', 'failed a check', errors, errors);

    await subject.write(draft, answers);
    return {
      summary: `${answers.length} translated into ${plan.lang}`,
      answer: ({ revision, files }) => ({
        revision,
        applied: answers.length,
        files: shortList(files),
        remaining: subject.remaining(),
        warnings: shortList(problems),
      }),
    };
  });
}
