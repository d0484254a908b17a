// Keeps a caller's builds in Redis, over a connection of their own, so that a slow link holds up no orders.
import type { Build } from '../../../formats/build.js';
import { digestOf, packBuild } from '../../../project/build-archive.js';
import type { Connection, RedisClient } from '../connection.js';
import { KEEP_S, KEYS } from '../protocol.js';

interface Archive {
  digest: string;
  bytes: Buffer;
  isSending: boolean;
}

export class Uploads {
  private readonly archives = new Map<string, Archive>();
  private readonly redis: RedisClient;
  private readonly noteError: (error: unknown) => void;

  constructor({ another, errors }: Connection) {
    this.redis = another();
    this.noteError = errors.note;
  }

  offer(build: Build): string {
    let archive = this.archives.get(build.hash);
    if (!archive) {
      const bytes = packBuild(build);
      archive = { digest: digestOf(bytes), bytes, isSending: false };
      this.archives.set(build.hash, archive);
      void this.send(archive);
    }
    return archive.digest;
  }

  /** Puts off each archive's expiry, and sends again any that Redis has lost. */
  renew(): void {
    for (const archive of this.archives.values()) if (!archive.isSending) void this.send(archive);
  }

  close(): void {
    this.redis.disconnect();
  }

  private async send(archive: Archive): Promise<void> {
    const key = KEYS.archive(archive.digest);
    archive.isSending = true;
    try {
      if (!(await this.redis.expire(key, KEEP_S)))
        await this.redis.set(key, archive.bytes, 'EX', KEEP_S);
    } catch (error) {
      this.noteError(error);
    } finally {
      archive.isSending = false;
    }
  }
}
