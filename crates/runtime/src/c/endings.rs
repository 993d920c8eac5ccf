//! The ways in which a program ends itself.

use super::{STDERR, put};
use crate::native::{Answer, Call, End};
use crate::process::Process;

pub fn exit(_: &mut Process, call: &Call) -> Answer {
    let [code] = call.get();
    Err(End::Exit(code))
}

pub fn abort(_: &mut Process, _: &Call) -> Answer {
    Err(End::Abort("The program called abort().".into()))
}

pub fn assertion(process: &mut Process, call: &Call) -> Answer {
    let [condition, file, line, function] = call.get();
    let condition = process.text(condition)?;
    let (file, function) = (process.text(file)?, process.text(function)?);
    let text = format!("a.out: {file}:{line}: {function}: Assertion `{condition}' failed.\n");
    put(process, STDERR, text.as_bytes())?;
    let message = format!("The assertion `{condition}` failed, which ends the program.");
    Err(End::Abort(message.into()))
}

pub fn count_try(process: &mut Process, change: i32) -> Answer {
    process.open_try_blocks = process.open_try_blocks.saturating_add_signed(change);
    Ok(0)
}

pub fn throw(process: &mut Process, call: &Call) -> Answer {
    let [kind, what] = call.get();
    let kind = process.text(kind)?;
    let mut text = format!("terminate called after throwing an instance of '{kind}'\n");
    let mut message = format!("The program threw `{kind}`");
    if what != 0 {
        let what = process.text(what)?;
        text += &format!("  what():  {what}\n");
        message += &format!(" (\"{what}\")");
    }
    if process.open_try_blocks > 0 {
        message += " inside a try block. Catching exceptions is not supported.";
        return Err(End::Stop(message.into()));
    }
    put(process, STDERR, text.as_bytes())?;
    Err(End::Abort((message + ", and nothing caught it.").into()))
}
