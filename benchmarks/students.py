"""Simulated students on Streamlit's real websocket."""

import asyncio
import json
import random
import statistics
import time
from dataclasses import dataclass, field

import websockets
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

LESSONS = ("descent", "learning_rate", "local_minima", "logistic_valley", "surfaces")
MODELS = ("regression", "network")  # their scenes are heavier, and have a target of their own
PAGES = (*LESSONS, "practice", "course", *MODELS)
SCREENS = [f"chapter={chapter}&screen={screen}" for chapter in range(1, 14) for screen in (1, 2, 3)]
CHOICES = {
    "regression": {"degree": (1, 2, 3, 5, 8), "seed": range(1, 20), "ridge": (0, 0.1, 1)},
    "network": {"data": ("xor", "rings", "moons", "spiral"), "hidden": (3, 4, 8), "seed": range(1, 6)},
}
RATES = (0.01, 0.02, 0.03, 0.05, 0.07, 0.1, 0.12, 0.15, 0.17, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1)
PAUSE = 0.15  # seconds between one student's changes: Streamlit may tidy up after it has answered


class Student:
    """Sends what a browser sends, and waits for the script to finish."""

    def __init__(self, server, page):
        self.url, self.page = server.url.replace("http", "ws") + "/_stcore/stream", page
        self.query, self.script, self.serial = "", "", 0
        self.widgets, self.cached, self.errors, self.received = {}, set(), [], 0

    async def arrive(self):
        self.socket = await websockets.connect(self.url, max_size=None, proxy=None, open_timeout=60, ping_interval=None)
        await self.rerun()
        if self.page:
            await self.rerun("-tab ", json_trigger_value=json.dumps([{"event": "hello", "value": {}}]))

    async def rerun(self, name=None, **value):
        message = BackMsg()
        state = message.rerun_script
        state.page_name, state.page_script_hash, state.query_string = self.page, self.script, self.query
        state.cached_message_hashes.extend(self.cached)
        if name:
            widget, state.fragment_id = next(found for key, found in reversed(self.widgets.items()) if name in key)
            state.widget_states.widgets.add(id=widget, **value)
        await self.socket.send(message.SerializeToString())
        while await self._hear():
            pass

    async def _hear(self):
        raw = await asyncio.wait_for(self.socket.recv(), 120)
        self.received += len(raw)
        message = ForwardMsg.FromString(raw)
        if message.metadata.cacheable:
            self.cached.add(message.hash)
        match message.WhichOneof("type"):
            case "page_info_changed":
                self.query = message.page_info_changed.query_string
            case "navigation":
                self.script = message.navigation.page_script_hash
            case "delta" if fold := message.delta.add_block.expandable.id:
                self.widgets[fold] = fold, message.delta.fragment_id
            case "delta" if kind := message.delta.new_element.WhichOneof("type"):
                element = getattr(message.delta.new_element, kind)
                if kind == "exception":
                    self.errors.append(element.message)
                if widget := getattr(element, "id", ""):
                    events = f"$$STREAMLIT_INTERNAL_KEY_{widget}__events"
                    self.widgets[f"{kind} {widget}"] = (
                        events if kind == "bidi_component" else widget,
                        message.delta.fragment_id,
                    )
            case "script_finished":
                return message.script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN
        return True

    async def tell_player(self, value):
        await self.rerun("-player ", json_trigger_value=json.dumps([{"event": "edit", "value": value}]))

    async def change(self, wanted=(), **changes):
        self.serial += 1
        changes = {name: str(value) for name, value in changes.items()}
        await self.tell_player({"serial": self.serial, "changes": changes, "wanted": wanted})

    async def act(self, dice):
        await self._change_something(dice)
        if self.page == "optimizers":  # as a browser does, if its map is out of date
            await self.change(wanted=["tuning"])

    async def _change_something(self, dice):
        """Half the time a rate; else a start, the steps or a new formula, hardly ever the same as anyone else's."""
        if self.page == "":  # the baseline
            return await self.rerun("slider", double_array_value={"data": [dice.choice(RATES)]})
        if self.page == "practice":
            return await self.rerun(
                dice.choice(["practice_new", *(f"go_{n}" for n in range(1, 9))]), trigger_value=True
            )
        if self.page == "course":  # only Next reaches the server
            self.query = dice.choice(SCREENS)
            return await self.rerun()
        x, y, roll = round(dice.uniform(-2, 2), 2), round(dice.uniform(-1, 2), 2), dice.random()
        if roll < 0.5:
            rate = dice.choice(RATES) / (25 if self.page == "optimizers" else 1)
            return await self.change(**{"rate_b" if self.page == "learning_rate" else "rate": rate})
        if self.page in CHOICES:
            name, options = dice.choice(list(CHOICES[self.page].items()))
            if name == "ridge":  # a browser asks for its runs when the pointer reaches the slider
                await self.change(wanted=[name])
            return await self.change(**{name: dice.choice(options)})
        if roll < 0.8:
            starts = {
                "local_minima": {"starts": f"-0.2;{x};{y}"},
                "descent": {"start": round(x * 20) / 4},
                "learning_rate": {"start": x * 4},
            }
            return await self.change(**starts.get(self.page, {"start": f"{x},{y}"}))
        if self.page == "logistic_valley":
            return await self.change(standardise=dice.randint(0, 1))
        if roll < 0.9:
            return await self.change(steps=dice.randint(5, 100))
        formula = (
            f"x^2+{2 + x:.2f}y^2+{y}sin(x)" if self.page in ("surfaces", "optimizers") else f"x^4-{3 + x:.2f}x^2+{y}x"
        )
        return await self.rerun(f"-{self.page} f en", string_value=formula)


@dataclass
class Hall:
    waits: list = field(default_factory=list)
    model_waits: list = field(default_factory=list)
    arrivals: list = field(default_factory=list)
    errors: list = field(default_factory=list)
    megabytes: list = field(default_factory=list)

    def summary(self):
        tenth = max(1, len(self.megabytes) // 10)
        return {
            "answers": len(self.waits),
            "errors": len(self.errors),
            "median_ms": round(1e3 * statistics.median(self.waits)),
            "p95_ms": round(1e3 * statistics.quantiles(self.waits, n=20)[-1]),
            "worst_ms": round(1e3 * max(self.waits)),
            "models_p95_ms": round(1e3 * statistics.quantiles(self.model_waits or [0, 0], n=20)[-1]),
            "arrival_p95_ms": round(1e3 * statistics.quantiles(self.arrivals, n=20)[-1]),
            "peak_mb": round(max(self.megabytes)),
            "growth_in_last_third_mb": round(
                statistics.mean(self.megabytes[-tenth:]) - statistics.mean(self.megabytes[-4 * tenth : -3 * tenth])
            ),
        }


async def lecture(server, pages, students, seconds, troublemaker=None):
    """All arrive within 10 s. Then each changes something every 5 s."""
    hall, end = Hall(), time.monotonic() + 10 + seconds

    async def attend(number):
        dice, student = random.Random(number), Student(server, pages[number % len(pages)])
        await asyncio.sleep(10 * number / students)
        try:
            began = time.monotonic()
            await student.arrive()
            hall.arrivals.append(time.monotonic() - began)
            await asyncio.sleep(max(0, end - seconds - time.monotonic()) + dice.uniform(0, 5))
            while (began := time.monotonic()) < end:
                await student.act(dice)
                (hall.model_waits if student.page in MODELS else hall.waits).append(time.monotonic() - began)
                await asyncio.sleep(began + 5 - time.monotonic())
            await student.socket.close()
        except (OSError, TimeoutError, websockets.WebSocketException) as error:
            student.errors.append(repr(error))
        hall.errors += student.errors

    async def watch():
        processes = server.processes()
        while time.monotonic() < end:
            used = [each.memory_full_info() for each in processes]
            hall.megabytes.append(sum(getattr(each, "pss", each.rss) for each in used) / 1e6)  # shared pages count once
            await asyncio.sleep(1)

    await asyncio.gather(watch(), *map(attend, range(students)), *([troublemaker(server, end)] if troublemaker else []))
    return hall.summary()


def heaviest_formula(seed):
    """Nearly 1,000 characters of costly functions in two variables."""
    terms = (f"sin({k + seed / 1000}x)tanh(y+{k})^2e^(cos(x y)/{k})" for k in range(1, 40))
    return "+".join(["x^2+y^2", *terms])[:1000].rpartition("+sin")[0]


def heaviest_table(seed, rows=10_000, more_columns=0):
    dice, filler = random.Random(seed), ",1.23456" * more_columns
    header = "x,y" + "".join(f",c{column}" for column in range(more_columns))
    lines = (f"{(x := dice.uniform(0, 10)):.5f},{int(x + dice.gauss(0, 2) > 5)}{filler}" for _ in range(rows))
    return "\n".join([header, *lines])


async def heavy_student(server, end):
    """Every 5 s, by turns, a new formula and a new table of the largest size allowed: 10,000 rows, 5 MB."""
    typist, paster = Student(server, "surfaces"), Student(server, "logistic_valley")
    await typist.arrive()
    await paster.arrive()
    await paster.rerun("logistic_valley data", bool_value=True)
    for turn in range(1000):
        if (began := time.monotonic()) > end:
            break
        if turn % 2:
            await typist.rerun("-surfaces f en", string_value=heaviest_formula(turn))
        else:
            await paster.rerun("pasted", string_value=heaviest_table(turn, more_columns=63))
            assert "data=file" in paster.query
        await asyncio.sleep(began + 5 - time.monotonic())
    assert not typist.errors + paster.errors


def _cpu_seconds(server):
    return sum(sum(each.cpu_times()[:2]) for each in server.processes())


async def cost_of_interactions(server, page, turns=60):
    """One student alone: the server's CPU time and the bytes that it sends, per interaction."""
    student, dice = Student(server, page), random.Random(page)
    await student.arrive()
    await student.act(dice)
    await asyncio.sleep(PAUSE)
    sizes, before = [], _cpu_seconds(server)
    for _ in range(turns):
        student.received = 0
        await student.act(dice)
        sizes.append(student.received)
        await asyncio.sleep(PAUSE)
    assert not student.errors, student.errors
    cpu = (_cpu_seconds(server) - before) / turns
    await student.socket.close()
    return {
        "cpu_ms": round(1e3 * cpu, 1),
        "mean_kb": round(statistics.mean(sizes) / 1e3),
        "most_kb": round(max(sizes) / 1e3),
    }
