// @vitest-environment node

import { expect, test } from "vitest";
import {
  clipSegment,
  interpolateSegment,
  type Point,
  type Segment,
  samplePolyline,
} from "../../src/charts/geometry";
import { createSampler } from "../support/seeded_values";

const BOX = { x1: 0, y1: 0, x2: 10, y2: 10 };

const createSegment = (x1: number, y1: number, x2: number, y2: number): Segment => [
  [x1, y1],
  [x2, y2],
];

test("clipSegment cuts a segment at the box's edges, and rejects one that passes a corner", () => {
  expect(clipSegment(createSegment(-10, 5, 30, 5), BOX)).toEqual(createSegment(0, 5, 10, 5));
  expect(clipSegment(createSegment(5, -10, 5, 6), BOX)).toEqual(createSegment(5, 0, 5, 6));
  expect(clipSegment(createSegment(8, -5, 15, 2), BOX)).toBeUndefined();
});

test("clipSegment keeps the same fraction of a random segment as dense sampling finds inside the box", () => {
  const { drawUniform } = createSampler(4);
  const computeLength = ([start, end]: Segment) => Math.hypot(end[0] - start[0], end[1] - start[1]);
  const isInside = (point: Point) => point.every((coordinate) => coordinate >= 0 && coordinate <= 10);
  for (let trial = 0; trial < 100; trial++) {
    const [x1, y1, x2, y2] = Array.from({ length: 4 }, () => drawUniform(-10, 20));
    const segment = createSegment(x1, y1, x2, y2);
    const samples = Array.from({ length: 400 }, (_, index) => interpolateSegment(segment, index / 399));
    const clipped = clipSegment(segment, BOX);
    const keptFraction = clipped ? computeLength(clipped) / computeLength(segment) : 0;
    expect(keptFraction).toBeCloseTo(samples.filter(isInside).length / 400, 2);
  }
});

test("samplePolyline spans only the part that is inside the box", () => {
  const points = samplePolyline([createSegment(-10, 5, 10, 5), createSegment(10, 5, 10, 25)], BOX, 3);
  expect(points.flat().map(Math.round)).toEqual([0, 5, 10, 5, 10, 10]);
  expect(samplePolyline([createSegment(20, 0, 30, 0)], BOX, 3)).toEqual([]);
});
