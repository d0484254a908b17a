// Screenshots are files of their own, so that any program opens them. A folder holds those of a plan.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Screenshot, StoredScreenshot } from '../formats/screenshot.js';
import { cannotWrite } from './files.js';

export class Screenshots {
  private readonly dir: string;

  constructor(dir: string) {
    this.dir = dir;
  }

  /** `group` is the plan's id, or a single run's own. */
  folderOf(group: string): string {
    return join(this.dir, `${encodeURIComponent(group)}.screenshots`);
  }

  write(group: string, id: string, screenshot: Screenshot): void {
    const path = this.stemOf(group, id);
    try {
      mkdirSync(this.folderOf(group), { recursive: true });
      if ('jpeg' in screenshot) writeFileSync(`${path}.jpg`, screenshot.jpeg, 'base64');
      else writeFileSync(`${path}.txt`, screenshot.missing);
    } catch (error) {
      throw cannotWrite(this.folderOf(group), error);
    }
  }

  find({ id, planId }: { id: string; planId: string | null }): StoredScreenshot {
    const path = this.stemOf(planId ?? id, id);
    if (existsSync(`${path}.jpg`)) return { file: `${path}.jpg` };
    return existsSync(`${path}.txt`) ? { missing: readFileSync(`${path}.txt`, 'utf8') } : {};
  }

  /** Gives the runs of a group that have a screenshot, or a reason for having none. */
  runsOf(group: string): string[] {
    const folder = this.folderOf(group);
    const names = existsSync(folder) ? readdirSync(folder) : [];
    return names.flatMap((name) => /^(\w+)\.(?:jpg|txt)$/.exec(name)?.[1] ?? []);
  }

  private stemOf(group: string, id: string): string {
    return join(this.folderOf(group), encodeURIComponent(id));
  }
}

export function readJpeg({ file }: StoredScreenshot): string | undefined {
  return file && readFileSync(file, 'base64');
}
