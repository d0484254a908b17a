// The launcher starts jobs that outlive their request, and remembers how the latest ended.
import { Interrupted, messageOf, RunbackError, type Warning } from '../errors.js';
import type { JobOptions } from '../schedule/job.js';
import type { LiveOptions } from '../schedule/live-registration.js';
import type { Launched } from './launch.js';
import type { RouteContext } from './routes/context.js';

const MAX_ENDED = 8;

export class JobLauncher {
  launched: Launched[] = [];
  private readonly routeContext: RouteContext;

  constructor(routeContext: RouteContext) {
    this.routeContext = routeContext;
  }

  /** Resolves once the job can be seen and stopped. An error before then rejects. */
  launch(play: (options: JobOptions & LiveOptions) => Promise<unknown>) {
    const { job, waitUntil } = this.routeContext;
    const launched: Launched = { ids: [], ended: false, warnings: [] };
    const onWarning = (warning: Warning) => {
      launched.warnings.push(warning.message);
      job.onWarning?.(warning);
    };
    return new Promise<{ id: string; ids: string[] }>((resolve, reject) => {
      const onLive = (ids: string[]) => {
        launched.ids = ids;
        this.launched.push(launched);
        resolve({ id: ids[0] as string, ids });
      };
      const fail = (error: Error) => {
        if (launched.ids.length === 0) return reject(error);
        if (error instanceof Interrupted) return;
        launched.error = (error instanceof RunbackError && error.form?.message) || messageOf(error);
        const detail = error instanceof RunbackError ? error.message : error.stack;
        job.onWarning?.({ code: 'launch_failed', message: `${launched.ids[0]}: ${detail}` });
      };
      waitUntil(
        play({ ...job, onWarning, onLive })
          .catch(fail)
          .then(() => this.end(launched)),
      );
    });
  }

  private end(launched: Launched): void {
    launched.ended = true;
    const forgotten = this.launched.filter(({ ended }) => ended).slice(0, -MAX_ENDED);
    this.launched = this.launched.filter((it) => !forgotten.includes(it));
  }
}
