/**
 * A second Python worker, which shortens a long Monte Carlo study by computing its replications in reverse order.
 *
 * The main worker skips the replications that it receives from here, and never waits for them. So a failure of
 * this worker changes no result.
 */

import { supportsSecondWorker } from "../page/device";
import type { StudyOffer } from "./messages";
import { spawnWorker, type WorkerConnection } from "./worker_connection";

/** A shorter study would end before a new worker could contribute to it. */
const MIN_STUDY_SECONDS_TO_SPAWN = 1.2;

/** The scene's slug for each channel that has a study in this worker. */
const slugsByChannel = new Map<string, string>();
let isEnabled = supportsSecondWorker;
let worker: WorkerConnection | undefined;
let studyCount = 0;

function spawnSecondWorker(onDraws: (draws: string) => void): WorkerConnection {
  return spawnWorker((message) => {
    if (message.type === "draws") onDraws(message.draws);
    else if (message.type === "crash") {
      isEnabled = false;
      worker?.terminate();
    }
  });
}

/**
 * Runs a study of the scene `slug` in the second worker too, if the device supports one and it is worth starting.
 *
 * @param onDraws Forwards encoded replications to the main worker. The first call's serves every later study.
 */
export function shareStudy(slug: string, offer: StudyOffer, onDraws: (draws: string) => void): void {
  if (!isEnabled || (!worker && offer.seconds < MIN_STUDY_SECONDS_TO_SPAWN)) return;
  worker ??= spawnSecondWorker(onDraws);
  const channel = `${slug} ${++studyCount}`;
  slugsByChannel.set(channel, slug);
  worker.send({ type: "run", channel, runId: 0, request: { type: "study", name: slug, study: offer.study } });
}

/** Cancels every study that `shareStudy` started for the scene `slug`. */
export function cancelSharedStudies(slug: string): void {
  for (const [channel, studySlug] of slugsByChannel) {
    if (studySlug !== slug) continue;
    worker?.send({ type: "cancel", channel });
    slugsByChannel.delete(channel);
  }
}
