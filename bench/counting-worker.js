// The Worker, with a count of the rows that its projects write and of its R2 puts, which Cloudflare bills.
import wordferry, { Project as Plain } from './index.js';

export { Runner, Team } from './index.js';

const count = { rows: 0, puts: 0 };
/** A cursor knows its rows only once it has been read, which it has by the next statement. */
let last;
const settle = () => {
  count.rows += last?.rowsWritten ?? 0;
  last = undefined;
};

export class Project extends Plain {
  constructor(ctx, env) {
    const { sql } = ctx.storage;
    const exec = sql.exec.bind(sql);
    sql.exec = (...query) => {
      settle();
      last = exec(...query);
      return last;
    };
    const put = (...object) => {
      count.puts++;
      return env.FILES.put(...object);
    };
    const FILES = new Proxy(env.FILES, { get: (bucket, name) => (name === 'put' ? put : bucket[name].bind(bucket)) });
    super(ctx, { ...env, FILES });
  }

  async run(...call) {
    return super.run(...call).finally(settle);
  }
}

export default {
  fetch: (request, ...rest) =>
    request.url.endsWith('/count') ? Response.json(count) : wordferry.fetch(request, ...rest),
};
