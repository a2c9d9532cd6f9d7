//! Ids and checkpoints name what they named, or nothing.

use irscore::edit::{EditErrorKind, Editor, Ending, Replacement};
use irscore::ir::Opcode;
use irscore::{ErrorKind, Options, Release};

use crate::{Lookup, assert_text, editor, options};

const SOURCE: &str = "declare void @unused()
    declare void @g(i32, i32)
    define i32 @f(i32 %x) {
      %a = add i32 %x, 1
      %b = mul i32 %a, 2
      call void @g(i32 %a, i32 noundef %b)
      ret i32 %b
    }";

#[test]
fn an_id_follows_its_thing_as_others_go() {
    let mut editor = editor(SOURCE);
    let [add, mul] = [0, 1].map(|index| editor.instruction("f", index));
    let checkpoint = editor.checkpoint();
    editor.remove_globals(&[editor.global("unused")]).unwrap();
    editor.remove_instructions(&[add]).unwrap();
    assert_eq!(editor.get(mul).map(|it| (it.index(), it.opcode())), Some((0, Opcode::Mul)));
    assert_eq!(editor.remove_instructions(&[mul, add]).unwrap_err().kind(), EditErrorKind::Stale);

    editor.roll_back(checkpoint).unwrap();
    assert_eq!(editor.get(add).unwrap().opcode(), Opcode::Add);
    assert_text(&editor, SOURCE);
}

#[test]
fn what_names_an_argument_goes_stale_when_arguments_move() {
    let mut editor = editor(SOURCE);
    let first = editor.operand("f", 2, 0);
    let noundef = editor.extras(editor.instruction("f", 2).into()).unwrap();
    let parameter = editor.get(editor.function("g")).unwrap().parameters().next().unwrap();
    editor.remove_parameters(&[editor.id(parameter)]).unwrap();
    assert!(editor.get(first).is_none());
    assert_eq!(editor.remove_extras(&noundef).unwrap_err().kind(), EditErrorKind::Stale);
}

#[test]
fn what_was_rolled_back_does_not_come_again() {
    let mut editor = editor(SOURCE);
    let (add, checkpoint) = (editor.instruction("f", 0), editor.checkpoint());
    editor.end_blocks(&[add], Ending::Return).unwrap();
    let (ret, later) = (editor.instruction("f", 0), editor.checkpoint());
    editor.roll_back(checkpoint).unwrap();
    editor.end_blocks(&[add], Ending::Unreachable).unwrap();
    assert!(editor.get(ret).is_none() && editor.roll_back(later).is_err());
    editor.commit();
    assert_eq!(editor.roll_back(checkpoint).unwrap_err().kind(), EditErrorKind::Stale);
}

#[test]
fn forks_share_ids_and_strangers_do_not() {
    let original = editor(SOURCE);
    let ids = [0, 1].map(|index| original.instruction("f", index));
    assert!(editor(SOURCE).get(ids[0]).is_none());
    let left = std::thread::scope(|scope| {
        let trial = |id| {
            let mut fork = original.fork();
            fork.remove_instructions(&[id]).unwrap();
            fork.get(fork.instruction("f", 0)).unwrap().opcode()
        };
        ids.map(|id| scope.spawn(move || trial(id))).map(|it| it.join().unwrap())
    });
    assert_eq!(left, [Opcode::Mul, Opcode::Add]);
    assert_text(&original, SOURCE);
}

#[test]
fn an_edit_that_the_verifier_refuses_changes_nothing() {
    let mut editor = editor(SOURCE);
    let later = Replacement::Value(editor.instruction("f", 1).into());
    let edits = [
        (editor.operand("f", 3, 0).into(), Replacement::Zero),
        (editor.operand("f", 0, 0).into(), later),
    ];
    assert_eq!(editor.replace_uses(&edits).unwrap_err().kind(), EditErrorKind::Invalid);
    assert_text(&editor, SOURCE);
}

#[test]
fn an_edit_whose_types_do_not_fit_changes_nothing() {
    let mut editor = editor(SOURCE);
    let add = editor.instruction("f", 0);
    for new in [(Opcode::FAdd, vec![0, 1]), (Opcode::Add, vec![0]), (Opcode::ZExt, vec![0])] {
        let error = editor.replace_instructions(&[(add, new)]).unwrap_err();
        assert_eq!(error.kind(), EditErrorKind::Invalid);
        assert_text(&editor, SOURCE);
    }
}

#[test]
fn an_edit_that_is_redone_brings_back_its_ids_and_its_score() {
    let mut editor = editor(SOURCE);
    let (add, before) = (editor.instruction("f", 0), editor.report().clone());
    editor.checkpoint();
    editor.replace_instructions(&[(add, (Opcode::Freeze, vec![0]))]).unwrap();
    let (freeze, after) = (editor.instruction("f", 0), editor.report().clone());

    let patch = editor.undo();
    assert!(editor.get(add).is_some() && editor.get(freeze).is_none());
    assert_eq!(*editor.report(), before);
    editor.redo(patch);
    assert!(editor.get(add).is_none() && editor.get(freeze).is_some());
    assert_eq!(*editor.report(), after);
    assert_text(&editor, &SOURCE.replace("add i32 %x, 1", "freeze i32 %x"));
}

#[test]
fn only_a_whole_and_valid_module_can_be_edited() {
    let kind = |source: &str, options| {
        Editor::new(irscore::parse(source.as_bytes(), &options).unwrap()).unwrap_err().kind()
    };
    assert_eq!(kind(SOURCE, Options::new()), ErrorKind::Unsupported);
    let circular = "define void @f() { %a = add i32 %a, 1  ret void }";
    assert_eq!(kind(circular, options(Release::Llvm22)), ErrorKind::Invalid);
}
