"""The dynamic programmes behind `Chain`, whose module describes the model."""

import numpy as np

from castlink.bitext.corpus import Floats, Integers
from castlink.bitext.lanes import LANES, add, load, mul, spread, store, total
from castlink.bitext.workers import allocating_kernel, kernel

N_JUMPS = LANES
FAR = N_JUMPS - 1
STAY = 6  # the place of the jump of zero; jump d is at STAY + d

# A jump's weight is a product of three: by the given word that it leaves, by the given word after that one, and by
# the word that it emits. The first two are normalised over the jumps that the sentence has room for.
LEAVING, PASSING, EMITTING = range(3)
BOUNDARY = 0  # the row for the start and the end of a sentence


@kernel
def _fill_moves(weights: Floats, rows: Integers, first: int, n_given: int, moves: Floats, at: int, pitch: int) -> None:
    """Set moves[at + jump * pitch + position] to the probability of that jump; for FAR, to each destination."""
    for k in range(n_given + 1):
        leaving = rows[first + k - 1] if k > 0 else BOUNDARY
        passing = rows[first + k] if k < n_given else BOUNDARY
        far = weights[LEAVING, leaving, FAR] * weights[PASSING, passing, FAR]
        lowest = 0 if k > STAY else STAY + 1 - k
        stop = FAR if STAY + n_given + 2 - k > FAR else STAY + n_given + 2 - k
        norm = far
        for jump in range(lowest, stop):
            norm += weights[LEAVING, leaving, jump] * weights[PASSING, passing, jump]
        scale = 1 / norm
        for jump in range(lowest, stop):
            moves[at + jump * pitch + k] = weights[LEAVING, leaving, jump] * weights[PASSING, passing, jump] * scale
        moves[at + FAR * pitch + k] = far * scale / (n_given + 1)


@kernel
def forward_backward(
    layout: Integers,
    direction: int,
    emission: Floats,
    null: Floats,
    given_weights: Floats,
    given_rows: Integers,
    emitted_weights: Floats,
    emitted_rows: Integers,
    counting: bool,
    given_counts: Floats,
    emitted_counts: Floats,
    work: Floats,
    result: Floats,
    log_likelihood: np.ndarray,
) -> None:
    for pair in range(layout.shape[1] - 1):
        given, emitted, cells = layout[direction, pair], layout[1 - direction, pair], layout[2, pair]
        n_given, n_emitted = layout[direction, pair + 1] - given, layout[1 - direction, pair + 1] - emitted
        if n_given == 0:
            continue
        given_step, emitted_step = (n_emitted, 1) if direction == 0 else (1, n_given)

        # `work` holds rows over positions, with a margin of zeros between them for jumps that overshoot.
        width = (n_given + 1 + LANES) // LANES * LANES
        pitch = width + LANES
        moves = pitch
        used = moves + N_JUMPS * pitch  # expected jumps, laid out as `moves`
        emits = used + N_JUMPS * pitch  # a row for each step, the jump to the end included
        linked = emits + (n_emitted + 1) * pitch  # forward probability of linking to a position
        before = linked + (n_emitted + 1) * pitch  # forward probability of standing at it before the step
        after = before + (n_emitted + 2) * pitch  # backward probability
        landing = after + pitch
        anywhere = landing + pitch
        for k in range(0, anywhere + pitch, LANES):
            store(work, k, 0)
        _fill_moves(given_weights, given_rows, given, n_given, work, moves, pitch)
        for j in range(n_emitted):
            for i in range(n_given):
                cell = np.uintp(cells + i * given_step + j * emitted_step)
                work[np.uintp(emits + j * pitch + i + 1)] = emission[cell]
        work[emits + n_emitted * pitch + n_given + 1] = 1
        work[before] = 1

        for j in range(n_emitted + 1):
            row = emitted_rows[emitted + j] if j < n_emitted else BOUNDARY
            unlinked = null[emitted + j] if j < n_emitted else np.float32(0)
            emitting, step = emitted_weights[EMITTING, row], j * pitch
            far = spread(0)
            for k in range(0, width, LANES):
                far = add(far, mul(load(work, before + step + k), load(work, moves + FAR * pitch + k)))
            far = spread(total(far) * emitting[FAR])
            mass = spread(0)
            for k in range(0, width, LANES):
                arriving = far
                for jump in range(FAR):
                    origin = k + STAY - jump
                    flow = mul(load(work, before + step + origin), load(work, moves + jump * pitch + origin))
                    arriving = add(arriving, mul(flow, emitting[jump]))
                arriving = mul(arriving, load(work, emits + step + k))
                store(work, linked + step + k, arriving)
                mass = add(mass, arriving)
            scale = np.float32(1) / (total(mass) + unlinked)
            log_likelihood[pair] -= np.log(scale)
            work[linked + step + width] = scale  # Nothing else reads this row's margin.
            for k in range(0, width, LANES):
                standing = add(load(work, linked + step + k), mul(load(work, before + step + k), unlinked))
                store(work, before + step + pitch + k, mul(standing, scale))

        work[after + n_given + 1] = 1
        for j in range(n_emitted, -1, -1):
            row = emitted_rows[emitted + j] if j < n_emitted else BOUNDARY
            unlinked = null[emitted + j] if j < n_emitted else np.float32(0)
            emitting, step = emitted_weights[EMITTING, row], j * pitch
            mass = spread(0)
            for k in range(0, width, LANES):
                future = mul(load(work, after + k), work[linked + step + width])
                store(work, linked + step + k, mul(load(work, linked + step + k), future))  # now the posterior
                store(work, after + k, mul(future, unlinked))
                future = mul(future, load(work, emits + step + k))
                store(work, landing + k, future)
                mass = add(mass, future)
            store(work, anywhere, total(mass))
            for k in range(0, width, LANES):
                future, standing = load(work, after + k), load(work, before + step + k)
                for jump in range(N_JUMPS):
                    destination = load(work, landing + k + jump - STAY if jump < FAR else anywhere)
                    flow = mul(mul(load(work, moves + jump * pitch + k), destination), emitting[jump])
                    future = add(future, flow)
                    if counting:
                        flow = mul(flow, standing)
                        store(work, used + jump * pitch + k, add(load(work, used + jump * pitch + k), flow))
                        emitted_counts[EMITTING, np.uintp(row), jump] += total(flow)
                store(work, after + k, future)

        for j in range(n_emitted):
            for i in range(n_given):
                result[np.uintp(cells + i * given_step + j * emitted_step)] = work[np.uintp(linked + j * pitch + i + 1)]
        if counting:
            for k in range(n_given + 1):
                leaving = given_rows[given + k - 1] if k > 0 else BOUNDARY
                passing = given_rows[given + k] if k < n_given else BOUNDARY
                for jump in range(N_JUMPS):
                    expected = work[used + jump * pitch + k]
                    given_counts[LEAVING, leaving, jump] += expected
                    given_counts[PASSING, passing, jump] += expected


@allocating_kernel
def best_path(
    layout: Integers,
    direction: int,
    emission: Floats,
    null: Floats,
    given_weights: Floats,
    given_rows: Integers,
    emitted_weights: Floats,
    emitted_rows: Integers,
    result: Floats,
) -> None:
    for pair in range(layout.shape[1] - 1):
        given, emitted, cells = layout[direction, pair], layout[1 - direction, pair], layout[2, pair]
        n_given, n_emitted = layout[direction, pair + 1] - given, layout[1 - direction, pair + 1] - emitted
        if n_given == 0:
            continue
        given_step, emitted_step = (n_emitted, 1) if direction == 0 else (1, n_given)
        pitch = n_given + 2
        moves = np.zeros(N_JUMPS * pitch, np.float32)
        _fill_moves(given_weights, given_rows, given, n_given, moves, 0, pitch)
        best = np.zeros((n_emitted + 2, pitch))
        origins = np.zeros((n_emitted + 1, pitch), np.int32)  # -1 where the word comes from NULL
        best[0, 0] = 1

        for j in range(n_emitted + 1):
            ending = j == n_emitted
            weights = emitted_weights[EMITTING, BOUNDARY if ending else emitted_rows[emitted + j]]
            far, far_origin = 0.0, 0
            for k in range(n_given + 1):
                score = best[j, k] * moves[FAR * pitch + k] * weights[FAR]
                if score > far:
                    far, far_origin = score, k
                best[j + 1, k], origins[j, k] = 0.0 if ending else best[j, k] * null[emitted + j], -1
            highest = best[j + 1, 0]
            for place in range(n_given + 1 if ending else 1, n_given + 2 if ending else n_given + 1):
                top, origin = far, far_origin
                for k in range(max(place + STAY + 1 - FAR, 0), min(place + STAY, n_given) + 1):
                    jump = STAY + place - k
                    move = moves[jump * pitch + k] * weights[jump] + moves[FAR * pitch + k] * weights[FAR]
                    score = best[j, k] * move
                    if score > top:
                        top, origin = score, k
                if not ending:
                    top *= emission[cells + (place - 1) * given_step + j * emitted_step]
                if top > best[j + 1, place]:
                    best[j + 1, place], origins[j, place] = top, origin
                highest = max(highest, best[j + 1, place])
            for k in range(pitch):
                best[j + 1, k] /= highest

        place = origins[n_emitted, n_given + 1]
        for j in range(n_emitted - 1, -1, -1):
            if origins[j, place] >= 0:
                result[cells + (place - 1) * given_step + j * emitted_step] = 1
                place = origins[j, place]
