// The API's objects, as far as the console reads them.

/**
 * @typedef {{name: string, role: "view" | "control"}} User
 * @typedef {{id: number, holder: string, nodes: string[], run?: number, until?: string, note?: string}} Lease
 * @typedef {{name: string, labels: string[], host?: string, standing: string, detail?: string, aside?: string, lease?: Lease}} LabNode
 * @typedef {{id: string, name: string, paused?: string, evidence?: number, quota?: number}} Host
 * @typedef {{name: string, cron: string, zone: string, source: string, next: string, last?: Run, webhook_fault?: string}} Schedule
 * @typedef {{id: number, at: string, by: string, action: string, nodes?: string[], detail?: string}} Note
 * @typedef {{id: number, job: number, nodes: string[] | null}} Attempt
 * @typedef {{index: number, file: string, each?: string, tests: number, stage: string, fault?: string, message?: string}} Job
 * @typedef {{name: string, project: string, run?: number, files: string[], by: string, changed: string}} Draft
 * @typedef {{id: string, name: string, finding: string, reason: string, old: string, new?: string, screen: string}} Proposal
 * @typedef {{line: number, column: number, message: string}} Mistake
 * @typedef {{name: string, value: number, unit?: string}} Metric
 * @typedef {{file: string, line: number, source?: string}} Place
 *
 * @typedef {{id: number, spec: {suite: string, params?: Record<string, string>}, by: string, commit?: string, project?: string,
 *   stage: string, submitted: string, started?: string, ended?: string, verdict?: string, message?: string,
 *   tests: number, counts: Record<string, number>, left_out?: number}} Run
 * @typedef {Run & {jobs?: Job[], attempts: Attempt[], new_failures: number, fixed: number}} FullRun
 *
 * @typedef {{id: number, run: number, attempt: number, test_id: number, file: string, name: string, try: number,
 *   nodes: string[] | null, started: string, verdict: string, seconds: number, message?: string, stack?: Place[],
 *   miss?: {pattern: string, cause: string}, metrics?: Metric[], pictures?: string[], attachments?: string[], tags?: string[], row?: string,
 *   standing?: string, superseded?: boolean}} Result
 * @typedef {{id: number, suite: string, file: string, each?: string, name: string, tags?: string[], standing?: string, flaky: boolean,
 *   recent: string[], seconds: number, run: number, result: number}} Test
 * @typedef {{seq: number, run: Run, items: {id: number, line?: string, result?: Result}[], running: Result[], waiting?: string}} Feed
 *
 * @typedef {{signal: AbortSignal, onLeave: (farewell: () => Promise<unknown>) => void, id: string, query: URLSearchParams, user: User}} Visit
 *   What a page is given. The signal fires when the page is left.
 */

export {};
