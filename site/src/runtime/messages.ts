/** The messages between the page and a Python worker. Python's side is in `dmlexplainer.worker`. */

import type { Result, Values } from "./result";

interface BaseRequest {
  /** The optional code bundles that the worker must install before it starts the run. */
  bundles?: string[];
  /** The delay after the run's first batch. During a drag, a newer run will probably replace it by then. */
  pauseMs?: number;
}

/**
 * Simulates a scene. `scene` streams its results; `tables` sends one result with unsampled tables;
 * `warmup` sends none, and only exercises the code so that the browser optimizes it.
 */
export interface SceneRequest extends BaseRequest {
  type: "scene" | "tables" | "warmup";
  /** The scene's slug. */
  name: string;
  settings: Values;
  /** Keyword arguments for the scene's `simulate`, besides its settings. */
  inputs?: object;
}

/** Computes the replications of a Monte Carlo study in reverse order, in the second worker. */
export interface StudyRequest extends BaseRequest {
  type: "study";
  /** The slug of the scene that defines the study. */
  name: string;
  /** A `StudyOffer`'s `study`. */
  study: string;
}

/** Reads or analyzes an uploaded file. */
export interface FileRequest extends BaseRequest {
  type: "file";
  /** The key of a function in `REQUEST_HANDLERS`, in analysis/page.py. */
  name: string;
  /** That function's keyword arguments. */
  settings: object;
  file: ArrayBuffer;
}

/** Runs the user's code, which is `settings.code`. Only a sandboxed worker may receive this. */
export interface CodeRequest extends BaseRequest {
  type: "code";
  /** The slug of the scene that evaluates the code. */
  name: string;
  settings: Values;
}

export type RunRequest = SceneRequest | StudyRequest | FileRequest | CodeRequest;

/** A long Monte Carlo study that a second worker could share. */
export interface StudyOffer {
  /** The expected duration in one worker. */
  seconds: number;
  /** The study, in an encoding that only Python reads. */
  study: string;
}

/** Identifies a run. A channel has at most one run, and a new run replaces it. */
export interface RunAddress {
  channel: string;
  runId: number;
}

/** From the page to a worker. `chunks` (joined) and each of `archives` are base64 of gzip. */
export type PageMessage =
  | { type: "disableWasmGc" }
  | { type: "runtimePart"; name: string; chunks: string[] }
  | { type: "bundle"; name: string; archives: string[] }
  | { type: "draws"; draws: string }
  | ({ type: "run"; request: RunRequest } & RunAddress)
  | { type: "cancel"; channel: string };

/** What a run reports. `refusal`, `error` and `done` each end the run, and leave the worker usable. */
export type RunEvent =
  | { type: "result"; result: Result; studies?: StudyOffer[] }
  /** Replications of a `StudyRequest`, in an encoding that only Python reads. */
  | { type: "draws"; draws: string }
  /** The estimates that the user's code has returned so far. */
  | { type: "codeResult"; estimates: unknown }
  /** Text that the user's code has printed. */
  | { type: "output"; text: string }
  /** A failure that is worded for the user. `line` is in the user's code, counting from 1, or else 0. */
  | { type: "refusal"; message: string; line: number }
  /** An unexpected Python exception. */
  | { type: "error"; message: string }
  | { type: "done" };

export type RunMessage = RunEvent & RunAddress;

/** From a worker to the page. After `crash`, the worker is unusable. */
export type WorkerMessage =
  { type: "ready"; importSeconds: number } | { type: "crash"; reason: string } | RunMessage;
