"""Real logs of Go, Rust, Java and shell builds, whose rules no test can run offline."""

import pytest
from harness import DATA

LOGS = DATA / "languages"
PIPELINING = "--@rules_rust//rust/settings:pipelined_compilation"


def pair(case):
    """A case is a folder of two logs, or an incremental build after the full one of Go and Rust."""
    if (LOGS / case).is_dir():
        return [LOGS / case / f"{run}.compact.zst" for run in ("before", "after")]
    return [LOGS / "go_and_rust" / f"{run}.compact.zst" for run in ("full", case)]


@pytest.mark.parametrize("case, kind, title", [
    ("debug_mode", "configuration", "Build mode changed: -c fastbuild → -c dbg"),
    ("go_cross", "flag", "Option changed: --platforms=amd64 → arm64"),
    ("go_gotags_attribute", "configuration",
     "A transition on //go/core:core_test builds 4 targets a second time"),
    ("java_language_version", "flag", "Option changed: --java_language_version=11 → 17"),
    ("java_no_header_compilation", "flag", "Option turned off: --java_header_compilation"),
    ("rust_dep_added", "dependency", "//rust/util:util gained a dep on //rust/extra:extra"),
    ("rust_edition", "flag", "Attribute changed in //rust/util:util: edition 2021 → 2018"),
    ("rust_opt", "configuration", "Build mode changed: -c fastbuild → -c opt"),
    ("rust_pipelining", "flag", f"Option turned on: {PIPELINING}"),
    ("rust_renamed", "dependency", "Target renamed: //rust/util:util → //rust/util:base"),
    ("rust_toolchain_bump", "toolchain", "Toolchain changed: @rust_sdk"),
])
def test_one_change_is_one_cause(bzwhy, case, kind, title):
    causes = bzwhy.json(*pair(case))["causes"]
    assert [(cause["kind"], cause["title"]) for cause in causes] == [(kind, title)]


def test_an_option_is_named_in_both_directions(bzwhy):
    causes = bzwhy.json(*reversed(pair("java_language_version")))["causes"]
    assert causes[0]["title"] == "Option changed: --java_language_version=17 → 11"


def test_a_transition_names_its_setting(bzwhy):
    assert "gotags gained slow" in bzwhy.text(*pair("go_gotags_attribute"))


def test_a_new_dep_does_not_fail_a_check_for_flags(bzwhy):
    bzwhy.run(*pair("rust_dep_added"), "--fail-on=flag,env,new_target")
    bzwhy.run(*pair("rust_dep_added"), "--fail-on=dependency", status=1)


def test_a_hit_that_stayed_in_the_cache_is_no_lost_output_base(bzwhy):
    text = bzwhy.text(*pair("rust_flag_dropped"))
    assert "had not been downloaded" in text and "probably lost" not in text


def test_a_retry_is_told_with_its_cost(bzwhy):
    (warning,) = bzwhy.json(*pair("sh_flaky_retry"))["warnings"]
    assert warning["kind"] == "flaky"
    assert "//sh:flaky_test failed, then passed on a retry" in warning["text"]
    assert "1 attempt (74ms)" in warning["text"]
