/** Reproducible random inputs for property tests. */

/** Returns a sampler that is driven by a linear congruential generator (Numerical Recipes' constants). */
export function createSampler(seed: number) {
  let state = seed;
  const drawUniform = (min = 0, max = 1) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return min + (max - min) * (state / 2 ** 32);
  };
  const drawChoice = <T>(options: readonly T[]) => options[Math.floor(drawUniform(0, options.length))];
  return { drawUniform, drawChoice };
}
