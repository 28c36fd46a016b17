import ast
import json
import runpy
import sys
from base64 import b64decode
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from model.formats.export import export
from model.formats.typed_names.identifiers import identifiers, pascal_case, upper_snake_case
from model.schema.project import Project
from tests.app.test_cli import mindbench
from tests.runtimes.conftest import run

IDS = [
    *("class", "None", "event", "lambda", "take_cover", "takeCover", "TAKE_COVER", "take__cover", "_", "__", "_1"),
    *("__init__", "to_string", "equals", "behaviors", "keys", "straße", "strasse", "x²", "x2", "ﬁre", "fire"),
    *("守る", "पहरा", "დაცვა", "𠮷", "ǆ", "ꞔ", "a" * 2000, "a" * 2001),
]
OPTIONS = ["two words", '"quoted"', "back\\slash", "new\nline", "\u2028", "3rd", "🙂", "+", "-", "mood options"]
NOTES = (
    "Ends \"\"\" here\\\nand */ there /* ''' \\N{x} \\u000a\r\n#error no\u2028#error no\u2029#error no\x85#error no"
    '\0\x1a\u202e</summary> <b>&amp; ]]> <!-- \n/ "'
)


def awkward():
    about = {"name": NOTES, "notes": NOTES}
    return Project.model_validate(
        {
            "format": 2,
            "behaviors": [{"id": name, **about} for name in IDS],
            "keys": [{"id": name} for name in IDS],
            "properties": [
                {"kind": "enumeration", "id": "mood", "options": OPTIONS, **about},
                {"kind": "enumeration", "id": "Mood"},
                {"kind": "number", "id": "class"},
            ],
            "host_functions": [{"id": "is_lit", "parameters": [{"name": NOTES, "holds": "point"}], **about}],
        }
    )


def constants(holder):
    return [value for name, value in vars(holder).items() if name in holder.__annotations__]


def test_python_names_hold_every_awkward_id_and_notes_stay_text(tmp_path):
    file = export(awkward(), tmp_path / "1st try.config.json", names="python").names_file
    assert file.name == "_1st_try_names.py"
    names = runpy.run_path(str(file))
    assert constants(names["Behaviors"]) == constants(names["Keys"]) == IDS
    assert OPTIONS in [constants(value) for name, value in names.items() if name.startswith("MoodOptions")]
    assert (names["HostFunctions"].IS_LIT, names["Properties"].CLASS, names["Keys"].NONE) == ("is_lit", "class", "None")
    assert "class" in names["Values"].__optional_keys__
    texts = [node.value for node in ast.walk(ast.parse(file.read_bytes())) if isinstance(node, ast.Constant)]
    assert any('Ends """ here\\\n' in text and "\\N{x} \\u000a" in text for text in texts if isinstance(text, str))


LISTING = """
using System; using System.Linq; using AwkwardNames;
class Program { static void Main() {
    foreach (Type group in typeof(Keys).Assembly.GetTypes().Where(each => each.Namespace == "AwkwardNames"))
        Console.WriteLine(group.Name + " " + string.Join(",", group.GetFields().Select(field =>
            Convert.ToBase64String(System.Text.Encoding.UTF8.GetBytes((string)field.GetValue(null))))));
    Console.WriteLine(HostFunctions.IsLit + " " + Properties.Class + Keys.Event + Behaviors.守る.Length);
} }
"""


def test_csharp_names_hold_every_awkward_id_and_notes_stay_text(compile_csharp, tmp_path):
    file = export(awkward(), tmp_path / "awkward.json", names="csharp").names_file
    (tmp_path / "Program.cs").write_text(LISTING, encoding="utf-8")
    program = compile_csharp(tmp_path / "p.exe", f"-doc:{tmp_path / 'p.xml'}", file, tmp_path / "Program.cs")
    groups = dict(line.split(" ") for line in run("mono", program).stdout.splitlines())
    assert groups.pop("is_lit") == "classevent2"
    groups = {name: [b64decode(each).decode() for each in listed.split(",")] for name, listed in groups.items()}
    assert groups["Behaviors"] == groups["Keys"] == IDS
    assert OPTIONS in groups.values()
    summaries = list(ElementTree.parse(tmp_path / "p.xml").iter("summary"))
    assert all(len(summary) == 0 for summary in summaries)
    assert sum("</summary> <b>&amp; ]]>" in summary.text for summary in summaries) == len(IDS) + 2


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.text(max_size=4), unique=True, max_size=20), st.sampled_from([pascal_case, upper_snake_case]))
def test_any_texts_get_different_names_that_python_reads_as_written(texts, spell):
    names = identifiers(texts, spell).values()
    assert len(set(names)) == len(texts)
    assert [ast.parse(f"{name}_", mode="eval").body.id[:-1] for name in names] == list(names)


def test_a_name_never_passes_to_another_id_when_its_own_is_deleted():
    before = identifiers(["take_cover", "takeCover"], pascal_case)
    assert before["take_cover"] not in identifiers(["takeCover"], pascal_case).values()


def small(suffix=""):
    return Project.model_validate(
        {
            "format": 2,
            "behaviors": [{"id": f"chase{suffix}"}],
            "keys": [{"id": f"alert{suffix}"}],
            "properties": [{"kind": "number", "id": f"health{suffix}"}],
            "host_functions": [{"id": f"is_lit{suffix}"}],
        }
    )


def test_after_a_rename_mypy_finds_each_use(tmp_path):
    uses = "Behaviors.CHASE\nKeys.ALERT\nProperties.HEALTH\nHostFunctions.IS_LIT\nValues(health=3)\n"
    for name, project in {"before": small(), "after": small("_now"), "awkward": awkward()}.items():
        export(project, tmp_path / f"{name}.json", names="python")
    for name in ("before", "after"):
        (tmp_path / f"{name}.py").write_text(f"from {name}_names import *\n{uses}", encoding="utf-8")
    pytest.importorskip("mypy")
    lines = run(sys.executable, "-m", "mypy", "--strict", ".", cwd=tmp_path).stdout.splitlines()
    assert [line.split(": ")[0] for line in lines if ": error" in line] == [f"after.py:{at}" for at in range(2, 7)]


def test_after_a_rename_csharp_does_not_compile(compile_csharp, tmp_path):
    uses = "Behaviors.Chase, Keys.Alert, Properties.Health, HostFunctions.IsLit"
    program = f"using GameNames; class P {{ static void Main() {{ string.Concat({uses}); }} }}"
    (tmp_path / "P.cs").write_text(program, encoding="utf-8")
    file = export(small(), tmp_path / "game.json", names="csharp").names_file
    compile_csharp(tmp_path / "p.exe", file, tmp_path / "P.cs")
    assert export(small("_now"), tmp_path / "game.json", names="csharp").backups == ()
    assert run("mcs", file, "P.cs", cwd=tmp_path).stderr.count("error CS0117") == 4


def test_the_command_writes_names_for_what_it_exports_and_keeps_a_file_that_was_in_the_way(tmp_path):
    file = tmp_path / "heist_names.py"
    file.write_text("mine = 1", encoding="utf-8")
    options = ("--archetype", "guard", "--names", "python", "--json")
    said = json.loads(mindbench("export", "example:heist", "-o", tmp_path / "heist.json", *options).stdout)
    assert (said["names"], said["backups"]) == (str(file), [f"{file}.bak"])
    behaviors = constants(runpy.run_path(str(file))["Behaviors"])
    assert ("chase" in behaviors, "steal" in behaviors) == (True, False)
