"""Runs Pynguin on an annotated module, and reports the inputs that it tried. Its assertions are not used."""

from __future__ import annotations

import ast
import builtins
import logging
import os
from pathlib import Path
from typing import Any

import pynguin.configuration as config
from pynguin.generator import run_pynguin, set_configuration

from snipbench.authoring.sandboxed.source import write
from snipbench.authoring.variety.domain import Domain
from snipbench.authoring.variety.fit import arguments_fit
from snipbench.execution.worker.child import Emit, Job

_MOST_REPORTED = 150
_LOOP_TURNS = 20_000


def search(job: Job, emit: Emit) -> None:
    Path("subject.py").write_text(job["subject"], encoding="utf-8")
    Path("seeds").mkdir()
    Path("seeds/test_subject.py").write_text(job["seeds"], encoding="utf-8")
    domain = Domain(**job["domain"])
    examples = [[ast.literal_eval(source) for source in example["args"]] for example in job["examples"]]
    tried: dict[tuple[str, ...], None] = {}
    turns = 0

    def called(*values: Any) -> None:
        nonlocal turns
        turns = 0
        # Branches reached from outside the domain must not count as covered, or the search would stop there.
        if not arguments_fit(list(values), examples, domain):
            raise ValueError
        tried[tuple(map(write, values))] = None

    def looped() -> None:
        nonlocal turns
        turns += 1
        if turns > _LOOP_TURNS:
            raise ValueError

    vars(builtins).update(_snipbench_called=called, _snipbench_looped=looped)
    logging.disable()
    set_configuration(_configuration(job))
    emit("ended", code=run_pynguin().name)
    # The latest are the ones that the search was after.
    for args in list(tried)[::-1][:_MOST_REPORTED]:
        emit("found", args=args)


def _configuration(job: Job) -> Any:
    output = config.TestCaseOutputConfiguration(
        output_path="found",
        assertion_generation=config.AssertionGenerator.NONE,
        export_strategy=config.ExportStrategy.NONE,
        post_process=False,
    )
    settings = config.Configuration(project_path=os.getcwd(), module_name="subject", test_case_output=output)
    settings.use_master_worker = settings.subprocess = settings.subprocess_if_recommended = False
    settings.ignore_modules = job["modules"]
    settings.statistics_output.statistics_backend = config.StatisticsBackend.NONE
    settings.seeding.seed = job["seed"]
    settings.seeding.initial_population_seeding = True
    settings.seeding.initial_population_data = os.path.abspath("seeds")
    settings.stopping.maximum_iterations = job["budget"]
    # Its timers are set out of reach, so that only iterations end the search.
    settings.stopping.maximum_test_execution_timeout = settings.stopping.test_execution_time_per_statement = (
        600
    )
    settings.stopping.maximum_module_execution_timeout = 600
    settings.stopping.maximum_memory = -1
    settings.local_search.local_search_time = 600_000
    settings.local_search.local_search_probability = 0.3
    creation = settings.test_creation
    creation.none_weight = creation.any_weight = creation.negate_type = (
        creation.use_random_object_for_call
    ) = 0
    creation.callable_argument_probability = creation.callable_invocation_probability = 0
    creation.string_length, creation.max_int = 8, 100
    settings.search_algorithm.population, settings.search_algorithm.chromosome_length = 6, 16
    return settings
