"""Walking and editing a module."""

import gc

import pytest

import irscore

SOURCE = """
@g = global i32 7
declare void @sink(i32)
define i32 @f(i32 %x, i1 %c) {
  %y = mul nsw i32 %x, 3
  br i1 %c, label %then, label %done
then:
  call void @sink(i32 %y)
  store i32 %y, ptr @g
  br label %done
done:
  ret i32 %y
}
"""


def test_a_walk_reaches_everything() -> None:
    module = irscore.parse(SOURCE)
    sink, f = module.functions
    entry, then, done = f.blocks
    mul, call, store = entry.instructions[0], *then.instructions[:2]
    assert (sink.declaration, f.name, entry.successors) == (True, "f", [then, done])
    assert (str(mul), mul.type, mul.block) == ("%y = mul nsw i32 %x, 3", "i32", entry)
    assert [operand.value for operand in mul.operands] == [f.parameters[0], 3]
    assert [operand.value for operand in call.operands] == [mul, sink]
    assert store.operands[1].value == module.globals[0]
    assert {use.instruction for use in mul.uses} == {call, store, done.instructions[0]}
    assert repr(mul) == "<Instruction mul in @f>" and "define i32 @f(" in str(f)
    assert f.score == irscore.score(SOURCE).functions[1].score


def test_edits_keep_the_text_and_the_score_in_step() -> None:
    module = irscore.parse(SOURCE)
    f = module.functions[1]
    mul = f.instructions[0]
    assert "nsw" in str(mul)
    module.remove_extras(extra for extra in mul.extras if extra.kind == "flag")
    module.replace(mul.operands[1], f.parameters[0])
    assert str(mul) == "%y = mul i32 %x, %x"
    module.remove_blocks(block for block in f.blocks if block.index == 1)
    module.replace(mul, "one")
    module.remove_globals([module.functions[0], *module.globals])
    assert "ret i32 1" in str(module) and "@" not in str(module).replace("@f", "")
    assert irscore.verify(module) == [] and module.score == irscore.score(module).score


def test_a_handle_to_what_is_gone_raises_until_a_rollback() -> None:
    module = irscore.parse(SOURCE)
    mul = module.functions[1].instructions[0]
    checkpoint = module.checkpoint()
    module.remove_instructions([mul])
    assert not mul.exists and repr(mul) == "<Instruction (removed)>"
    for use in (lambda: mul.opcode, lambda: str(mul), lambda: module.remove_instructions([mul])):
        with pytest.raises(irscore.Error) as caught:
            use()
        assert caught.value.kind == "stale"
    module.roll_back(checkpoint)
    assert mul.opcode == "mul"


def test_a_wrong_edit_changes_nothing() -> None:
    module, other = irscore.parse(SOURCE), irscore.parse(SOURCE)
    f, text = module.functions[1], str(module)
    with pytest.raises(irscore.Error) as caught:
        module.replace(f.instructions[0], f.parameters[1])
    assert caught.value.kind == "refused"
    with pytest.raises(irscore.Error):
        module.remove_instructions(other.functions[1].instructions[:1])
    with pytest.raises(irscore.Error):
        module.roll_back(other.checkpoint())
    with pytest.raises(TypeError):
        module.remove_instructions(f.blocks)  # type: ignore[arg-type]
    assert str(module) == text


def test_a_handle_keeps_its_module_alive() -> None:
    mul = irscore.parse(SOURCE.encode()).functions[1].instructions[0]
    gc.collect()
    assert mul.block.function.name == "f"
