"""The jobs in PyTorch, eager and compiled; the faster counts. Counts of ties give incoming ties."""

from collections.abc import Callable
from functools import partial

import torch

type Rows = Callable[[int, int], torch.Tensor]
type Step = Callable[[torch.Tensor, torch.Tensor, torch.Tensor], torch.Tensor]
type Peers = dict[str, Callable[[], torch.Tensor]]


def group_shares(closer: torch.Tensor, through: torch.Tensor) -> torch.Tensor:
    """Ties per member of each group; 0 for an empty one."""
    made = torch.digamma(through + 2) - torch.digamma(closer + 2)
    return made / (through - closer).clamp(min=1e-300)


def count_step(
    limit: int, times: torch.Tensor, origins: torch.Tensor, people: torch.Tensor
) -> torch.Tensor:
    bins = times.clamp(max=limit + 1).long()
    own = bins.gather(1, origins[:, None])
    # Whole people below 2^31 add up exactly in int32, whose atomics are the fastest.
    sizes = torch.zeros((len(origins), limit + 2), dtype=torch.int32, device=times.device)
    sizes.scatter_add_(1, bins, people.int().expand_as(bins))
    sizes.scatter_add_(1, own, torch.full_like(own, -1, dtype=torch.int32))
    through = sizes.cumsum(1).double()
    shares = group_shares(through - sizes, through) * people[origins, None]
    shares[:, -1] = 0
    incoming = shares.gather(1, bins).sum(0) * people
    return incoming.index_add(0, origins, -shares.gather(1, own)[:, 0])


def sort_step(
    limit: int, times: torch.Tensor, origins: torch.Tensor, people: torch.Tensor
) -> torch.Tensor:
    ordered, zones = times.sort(dim=1)
    others = people[zones] - (zones == origins[:, None]).double()
    running = torch.nn.functional.pad(others.cumsum(1), (1, 0))
    closer = running.gather(1, torch.searchsorted(ordered, ordered))
    through = running.gather(1, torch.searchsorted(ordered, ordered, right=True))
    ties = group_shares(closer, through) * others * people[origins, None] * (ordered <= limit)
    return torch.empty_like(ties).scatter_(1, zones, ties).sum(0)


def all_rows(step: Step, rows_of: Rows, people: torch.Tensor) -> torch.Tensor:
    count = len(people)
    incoming = torch.zeros_like(people)
    for first in range(0, count, 2000):
        last = min(count, first + 2000)
        origins = torch.arange(first, last, device=people.device)
        incoming += step(rows_of(first, last), origins, people)
    return incoming


def peers_of(step: Step, rows_of: Rows, people: torch.Tensor) -> Peers:
    return {
        "eager": partial(all_rows, step, rows_of, people),
        "compiled": partial(all_rows, torch.compile(step), rows_of, people),
    }


def counting_peers(rows_of: Rows, people: torch.Tensor, limit: int) -> Peers:
    return peers_of(partial(count_step, limit), rows_of, people)


def v2_seconds(device: torch.device) -> Callable[[torch.Tensor], torch.Tensor]:
    """From metres, by the paper's v2."""
    speeds = [4.0, 5.6, 7.8, 11.0, 15.4, 21.5, 30.1, 42.2]
    whole = torch.arange(256, device=device)
    table = torch.stack(
        [(whole & (1 << bit)) * (3600 / speed) for bit, speed in enumerate(speeds)]
    ).sum(0)
    return lambda metres: table[(metres / 1000).int()] + (metres / 1000).frac() * 900


def speed_peers(east: torch.Tensor, north: torch.Tensor, people: torch.Tensor, limit: int) -> Peers:
    seconds_for = v2_seconds(people.device)

    def step(homes: torch.Tensor, origins: torch.Tensor, people: torch.Tensor) -> torch.Tensor:
        seconds = seconds_for(torch.hypot(homes[:, :1] - east, homes[:, 1:] - north))
        return count_step(limit, (seconds * (1 - 2**-22)).ceil().int(), origins, people)

    places = torch.stack([east, north], 1)
    return peers_of(step, lambda first, last: places[first:last], people)


def simulation_peers(places: torch.Tensor) -> Peers:
    """The mean ties of 1000 replicates within an hour. Rows of like length go together."""
    east, north = places

    def mean_ties() -> torch.Tensor:
        seconds = v2_seconds(places.device)(
            torch.hypot(east[:, None] - east, north[:, None] - north)
        )
        ordered, others = seconds.sort(1)
        reach = (ordered <= 3600).sum(1)
        values = (
            torch.rand((1000, len(east)), device=places.device).argsort(1).short().T.contiguous()
        )
        ties = torch.zeros(1, dtype=torch.float64, device=places.device)
        for rows in reach.argsort().split(250):
            longest = int(reach[rows[-1]])
            met = torch.where(
                ordered[rows, :longest] <= 3600, others[rows, :longest], rows[:, None]
            )
            best = values[met].cummax(1).values
            ties += (best[:, 1:] > best[:, :-1]).count_nonzero()
        return ties / 1000

    return {"cummax": mean_ties}


def bootstrap_peers(x: torch.Tensor, y: torch.Tensor, resamples: int) -> Peers:
    x, y, count = x - x.mean(0), y - y.mean(), len(y)
    table = torch.cat([x, x * x, x * y[:, None]], 1)

    def choose(weights: torch.Tensor) -> torch.Tensor:
        sx, sxx, sxy = (weights @ table).chunk(3, 1)
        covariance = sxy - sx * (weights @ y / count)[:, None]
        return (covariance**2 / (sxx - sx * sx / count)).argmax(1).sum()

    def mean_choice(chooser: Callable[[torch.Tensor], torch.Tensor]) -> torch.Tensor:
        total = torch.zeros(1, dtype=x.dtype, device=x.device)
        ones = torch.ones((resamples // 10, count), dtype=x.dtype, device=x.device)
        for _ in range(10):
            draws = torch.randint(count, ones.shape, device=x.device)
            total += chooser(torch.zeros_like(ones).scatter_add_(1, draws, ones))
        return total / resamples

    return {
        "eager": partial(mean_choice, choose),
        "compiled": partial(mean_choice, torch.compile(choose)),
    }


def line_peers(zones: torch.Tensor, stations: torch.Tensor) -> Peers:
    """The incoming ties of both cases. Lines meet at their middle stations; a hop is 150 s."""
    places, people = zones[:2].T, zones[2]
    metres, nearest = torch.cdist(stations.T, places).min(1)
    number = torch.arange(len(nearest), device=people.device)
    line, stop = number // 21, number % 21 - 10
    through_middle = stop[:, None].abs() + stop.abs()
    hops = torch.where(line[:, None] == line, (stop[:, None] - stop).abs(), through_middle)
    rides = (150 * hops + 300 + 0.9 * (metres[:, None] + metres)).fill_diagonal_(torch.inf).float()
    onward = (0.3 * torch.cdist(places[nearest], places) - 1e-6).ceil().clamp(min=0).float()
    east, north = places.T.float()

    def step(
        used: int, access: torch.Tensor, origins: torch.Tensor, people: torch.Tensor
    ) -> torch.Tensor:
        arrivals = (access[:, :used, None] + rides[:used, :used]).amin(1)
        seconds = 0.3 * torch.hypot(east[origins, None] - east, north[origins, None] - north)
        for part, times in zip(arrivals.split(21, 1), onward[:used].split(21), strict=True):
            seconds = seconds.minimum((part[:, :, None] + times).amin(1))
        return count_step(3600, (seconds * (1 - 2**-22)).ceil().int(), origins, people)

    def access_of(first: int, last: int) -> torch.Tensor:
        return onward[:, first:last].T

    def both_cases(name: str) -> torch.Tensor:
        return torch.cat([case[name]() for case in cases])

    cases = [peers_of(partial(step, used), access_of, people) for used in (399, 420)]
    return {name: partial(both_cases, name) for name in cases[0]}


def sorting_peers(rows_of: Rows, people: torch.Tensor, limit: int) -> Peers:
    return peers_of(partial(sort_step, limit), rows_of, people)


def smacof_peers(truth: torch.Tensor, steps: int) -> dict[str, Callable[[], torch.Tensor]]:
    given = torch.cdist(truth, truth).float()

    def with_cdist() -> torch.Tensor:
        points = truth[:, :5].float()
        for _ in range(steps):
            ratios = (given / torch.cdist(points, points)).nan_to_num_(0, 0).fill_diagonal_(0)
            points = (ratios.sum(1, keepdim=True) * points - ratios @ points) / len(points)
        errors = (given - torch.cdist(points, points)).square_()
        return errors.sum(1).double().sum().reshape(1) / 2

    return {"cdist": with_cdist}
