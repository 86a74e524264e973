// Derives rates from the counts that the endpoint gives. The browser keeps them, for two minutes.

export const WINDOW_MILLIS = 120_000;
export const MEASURES = ['calls', 'retries', 'failures'];

/** Two samples that are further apart than this have a gap between them, which no line bridges. */
const GAP_MILLIS = 15_000;
const SHORTEST_STEP_MILLIS = 1000;
const SMOOTHING_MILLIS = 6500;
const RECENT_MILLIS = 60_000;

/** The counts of one instance over time. */
export class Rates {
  #samples = [];
  #failing = new Map();

  add(report) {
    const time = Date.parse(report.now);
    const last = this.#samples.at(-1);
    if (last && Math.abs(time - last.time) < SHORTEST_STEP_MILLIS) return;
    const counts = new Map(Object.entries(report.details));
    this.#samples = this.#samples.filter((each) => each.time < time && time - each.time <= WINDOW_MILLIS);
    for (const [name, { failures }] of counts) {
      this.#trackFailing(name, failures > this.#samples.at(-1)?.counts.get(name)?.failures, time);
    }
    this.#samples.push({ time, counts });
  }

  #trackFailing(name, hasFailed, time) {
    if (time - this.#failing.get(name)?.latest > RECENT_MILLIS) this.#failing.delete(name);
    if (hasFailed) this.#failing.set(name, { since: this.#failing.get(name)?.since ?? time, latest: time });
  }

  /** Gives the first of the failures that this page has seen with no quiet minute between them. */
  failingSince(name) {
    return this.#failing.get(name)?.since;
  }

  /** Gives unbroken runs of points, each point with its `age` in milliseconds and its rate `perSecond`. */
  series(name, measure) {
    const samples = this.#samplesOf(name);
    const runs = [[]];
    samples.forEach((sample, index) => {
      const previous = samples[index - 1];
      if (!previous) return;
      if (sample.time - previous.time > GAP_MILLIS) {
        runs.push([]);
        return;
      }
      const from = samples.slice(0, index).find((each) => sample.time - each.time <= SMOOTHING_MILLIS) ?? previous;
      const perSecond = (growth(from, sample, name, measure) * 1000) / (sample.time - from.time);
      runs.at(-1).push({ age: samples.at(-1).time - sample.time, perSecond });
    });
    return runs;
  }

  /** Gives the calls, retries and failures of up to the last minute, or null before the second sample. */
  recent(name) {
    const samples = this.#samplesOf(name);
    const last = samples.at(-1);
    const first = samples.find((each) => last.time - each.time <= RECENT_MILLIS);
    if (first === last) return null;
    const counts = MEASURES.map((measure) => [measure, growth(first, last, name, measure)]);
    return { millis: last.time - first.time, ...Object.fromEntries(counts) };
  }

  #samplesOf(name) {
    return this.#samples.filter((each) => each.counts.has(name));
  }
}

function growth(from, to, name, measure) {
  return Math.max(0, to.counts.get(name)[measure] - from.counts.get(name)[measure]);
}
