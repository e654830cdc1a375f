//! Arranges a stage's steps so that each leaves a whole program: whatever a line reads, some line defines.
//!
//! It takes the steps in reading order, and replays them. Where one would leave a value without a definition:
//!
//! | The step | Remedy |
//! |---|---|
//! | reads what a later step defines | That step goes first or, in a cycle, hands over the line |
//! | drops a value that has a *bridge*, such as `%a = G_MERGE_VALUES %a.lo, %a.hi` | That stands while it is read |
//! | drops a value whose readers only change an operand | Those changes join the step |
//! | drops a value that other steps still read | The step waits for them, or only its dropping if it makes lines |

use super::snapshot::unread;
use super::{Line, Step};
use crate::prelude::*;
use alloc::sync::Arc;

#[derive(Default)]
struct Value {
    /// How many lines define it now.
    definitions: usize,
    /// How often it is read by the lines that are there now, or are still to come.
    reads: usize,
    /// The first step that adds a definition.
    definer: Option<usize>,
    /// The steps that only give one of its readers other operands.
    renamings: Vec<usize>,
    bridge: Option<Arc<Line>>,
    waiters: Vec<usize>,
}

/// Lines that must stay while others read them.
struct Waiter {
    /// The step that will remove them; `None` to leave that to the step that frees them.
    step: Option<Step>,
    lines: Vec<Arc<Line>>,
    /// The values that they define and that may still be needed, each with its reads and definitions among them.
    held: Vec<(String, usize, usize)>,
}

#[derive(Default)]
struct Replay {
    values: HashMap<String, Value>,
    present: HashSet<u32>,
    queue: Vec<Option<Step>>,
    waiters: Vec<Option<Waiter>>,
    /// The waiters that the latest changes may have freed.
    roused: Vec<usize>,
    done: Vec<Step>,
}

fn defined(line: &Line) -> impl Iterator<Item = &String> {
    line.facts.defs.iter().map(|value| &value.name)
}

/// Whether the step leaves one line as it was, but for its operands.
fn is_renaming(step: &Step) -> bool {
    fn operation(line: &Line) -> Option<&str> {
        line.text.split_once(" = ").map_or(&*line.text, |(_, operation)| operation).split(' ').next()
    }
    let ([old], [new]) = (&step.removed[..], &step.added[..]) else { return false };
    step.routine && old.facts.defs == new.facts.defs && operation(old) == operation(new)
}

pub fn arrange(previous: &[Arc<Line>], steps: Vec<Step>, bridges: Vec<Arc<Line>>) -> Vec<Step> {
    if steps.is_empty() {
        return steps;
    }
    let mut replay = Replay::new(previous, steps, bridges);
    let mut is_started = vec![false; replay.queue.len()];
    let mut stack: Vec<usize> = (0..replay.queue.len()).rev().collect();
    while let Some(&index) = stack.last() {
        if !core::mem::replace(&mut is_started[index], true) {
            stack.extend(replay.prerequisites(index).into_iter().rev().filter(|&earlier| !is_started[earlier]));
            continue;
        }
        stack.pop();
        if let Some(step) = replay.queue[index].take() {
            replay.take(step);
            replay.wake();
        }
    }
    replay.finish()
}

impl Replay {
    fn new(previous: &[Arc<Line>], steps: Vec<Step>, bridges: Vec<Arc<Line>>) -> Self {
        let mut replay = Self::default();
        for line in previous {
            replay.expect(line);
            replay.add(line);
        }
        for (index, step) in steps.iter().enumerate() {
            for line in &step.added {
                replay.expect(line);
                defined(line).for_each(|name| _ = replay.value(name).definer.get_or_insert(index));
            }
            if is_renaming(step) {
                step.removed[0].facts.uses.iter().for_each(|name| replay.value(name).renamings.push(index));
            }
        }
        for bridge in bridges {
            defined(&bridge).for_each(|name| replay.value(name).bridge = Some(bridge.clone()));
        }
        Self { queue: steps.into_iter().map(Some).collect(), ..replay }
    }

    fn value(&mut self, name: &str) -> &mut Value {
        self.values.entry_ref(name).or_default()
    }

    fn is_missing(&self, name: &str) -> bool {
        self.values.get(name).is_some_and(|value| value.definitions == 0 && value.reads > 0)
    }

    /// Counts the reads of a line that is there or will be.
    fn expect(&mut self, line: &Line) {
        line.facts.uses.iter().for_each(|name| self.value(name).reads += 1);
    }

    fn add(&mut self, line: &Line) {
        self.present.insert(line.id);
        for name in defined(line) {
            self.value(name).definitions += 1;
            self.rouse(name);
        }
    }

    fn remove(&mut self, line: &Line) {
        self.present.remove(&line.id);
        defined(line).for_each(|name| self.value(name).definitions -= 1);
        for name in &line.facts.uses {
            self.value(name).reads -= 1;
            self.rouse(name);
        }
    }

    fn rouse(&mut self, name: &str) {
        let waiters = core::mem::take(&mut self.value(name).waiters);
        self.roused.extend(waiters);
    }

    /// Whether a step is still to be taken, and all that it removes is there.
    fn is_ready(&self, index: usize) -> bool {
        self.queue[index].as_ref().is_some_and(|step| step.removed.iter().all(|line| self.present.contains(&line.id)))
    }

    /// The steps that define what this one's new lines read.
    fn prerequisites(&self, index: usize) -> Vec<usize> {
        let reads = self.queue[index].iter().flat_map(|step| &step.added).flat_map(|line| &line.facts.uses);
        let definers = reads.filter(|name| self.is_missing(name)).filter_map(|name| self.values[name].definer);
        definers.filter(|&definer| definer != index && self.is_ready(definer)).collect()
    }

    fn take(&mut self, mut step: Step) {
        step.added.iter().for_each(|line| self.add(line));
        step.removed.iter().for_each(|line| self.remove(line));
        let dropped = step.removed.iter().flat_map(|line| defined(line));
        let missed: Vec<String> = dropped.filter(|name| self.is_missing(name)).cloned().collect();
        missed.iter().for_each(|name| self.build_bridge(name, &mut step));
        let is_renamed_away = |name: &String| {
            let renamings = self.values[name].renamings.iter().filter(|&&index| self.is_ready(index));
            !self.is_missing(name) || renamings.count() == self.values[name].reads
        };
        let must_wait = step.added.is_empty() && !missed.iter().all(is_renamed_away);
        if !must_wait {
            missed.iter().for_each(|name| self.rename_readers(name, &mut step));
        }
        self.supply(&mut step);
        let staying = self.restore(&mut step.removed, must_wait);
        if must_wait {
            return self.wait(Some(step), staying);
        }
        if !staying.is_empty() {
            self.wait(Some(outlived(&staying)), staying);
        }
        step.added.order_by(|line| line.id);
        self.done.push(step);
    }

    fn build_bridge(&mut self, name: &str, step: &mut Step) {
        if let Some(bridge) = self.value(name).bridge.take() {
            self.expect(&bridge);
            self.add(&bridge);
            step.added.push(bridge.clone());
            self.wait(None, vec![bridge]);
        }
    }

    fn rename_readers(&mut self, name: &str, step: &mut Step) {
        if !self.is_missing(name) {
            return;
        }
        for index in core::mem::take(&mut self.value(name).renamings) {
            if self.is_ready(index)
                && let Some(renaming) = self.queue[index].take()
            {
                self.add(&renaming.added[0]);
                self.remove(&renaming.removed[0]);
                step.removed.extend(renaming.removed);
                step.added.extend(renaming.added);
            }
        }
    }

    /// Gives a step the definitions that its new lines lack, from the later steps that would add them.
    fn supply(&mut self, step: &mut Step) {
        let mut place = 0;
        while let Some(line) = step.added.get(place).cloned() {
            place += 1;
            for name in &line.facts.uses {
                if !self.is_missing(name) {
                    continue;
                }
                match self.steal_definition(name) {
                    Some(definition) => {
                        self.add(&definition);
                        step.added.push(definition);
                    }
                    None => self.build_bridge(name, step),
                }
            }
        }
    }

    fn steal_definition(&mut self, name: &str) -> Option<Arc<Line>> {
        let definer = self.values[name].definer?;
        let added = &mut self.queue[definer].as_mut()?.added;
        let place = added.iter().position(|line| defined(line).any(|own| own == name))?;
        Some(added.remove(place))
    }

    /// Puts back the removed lines that something still reads, or all of them, and returns those.
    fn restore(&mut self, removed: &mut Vec<Arc<Line>>, takes_all: bool) -> Vec<Arc<Line>> {
        let mut staying = Vec::new();
        loop {
            let is_needed = |line: &mut Arc<Line>| takes_all || defined(line).any(|name| self.is_missing(name));
            let needed: Vec<Arc<Line>> = removed.extract_if(.., is_needed).collect();
            if needed.is_empty() {
                return staying;
            }
            for line in needed {
                self.expect(&line);
                self.add(&line);
                staying.push(line);
            }
        }
    }

    fn wait(&mut self, step: Option<Step>, lines: Vec<Arc<Line>>) {
        let mut own = HashMap::<&String, (usize, usize)>::default();
        for line in &lines {
            line.facts.uses.iter().for_each(|name| own.entry(name).or_default().0 += 1);
            defined(line).for_each(|name| own.entry(name).or_default().1 += 1);
        }
        let names = lines.iter().flat_map(|line| defined(line));
        let held = names.map(|name| (name.clone(), own[name].0, own[name].1)).collect();
        drop(own);
        self.roused.push(self.waiters.len());
        self.waiters.push(Some(Waiter { step, lines, held }));
    }

    /// Removes the waiting lines that are no longer needed.
    fn wake(&mut self) {
        while let Some(index) = self.roused.pop() {
            let Some(mut waiter) = self.waiters[index].take() else { continue };
            let is_free = |(name, reads, definitions): &mut (String, usize, usize)| {
                self.values[&*name].reads <= *reads || self.values[&*name].definitions > *definitions
            };
            while waiter.held.pop_if(is_free).is_some() {}
            match waiter.held.last() {
                Some((name, ..)) => {
                    self.value(name).waiters.push(index);
                    self.waiters[index] = Some(waiter);
                }
                None => self.release(waiter),
            }
        }
    }

    fn release(&mut self, Waiter { step, lines, .. }: Waiter) {
        lines.iter().for_each(|line| self.remove(line));
        match (step, self.done.last_mut()) {
            (Some(step), _) => self.done.push(Step { removed: lines, ..step }),
            (None, Some(last)) if last.added.contains(&lines[0]) => last.added.retain(|line| *line != lines[0]),
            (None, Some(last)) => last.removed.extend(lines),
            (None, None) => {}
        }
    }

    /// The lines that still wait only read each other, so they go together.
    fn finish(mut self) -> Vec<Step> {
        let mut left = Vec::new();
        for Waiter { step, lines, .. } in self.waiters.into_iter().flatten() {
            self.done.extend(step.filter(|step| !step.routine));
            left.extend(lines);
        }
        if !left.is_empty() {
            let step = unread(&left);
            self.done.push(Step { removed: left, ..step });
        }
        self.done
    }
}

/// The step for lines that an earlier step replaced, and that had to stay for their readers.
fn outlived(lines: &[Arc<Line>]) -> Step {
    let explanation = "An earlier step replaced this, and it only stayed until its last reader was rewritten.";
    Step { explanation: explanation.to_owned(), ..unread(lines) }
}
