; The run-time support of a fast path, which gets its own copy of each function that it calls.
; They use no library, take no lock and leave errno alone, so they are safe in a signal handler and in an allocator.

; A slot caches one mapping: 0 if it has none, 1 while it is in use. Each of the 256 slots has its own cache line.
; A mapping starts with a 64-byte header that holds its size and its slot.
; The second word of slot 0 orders munmap before a later mmap of the same address, for ThreadSanitizer.

; Returns 64-byte-aligned scratch space, or null.
define ptr @acquire_scratch(ptr %slots, i64 %bytes) {
entry:
  ; Threads have different stacks, so they start at different slots.
  %local = alloca i8
  %stack.address = ptrtoint ptr %local to i64
  %stack.index = lshr i64 %stack.address, 23
  %epoch = getelementptr i64, ptr %slots, i64 1
  br label %probe
probe:
  %attempt = phi i64 [ 0, %entry ], [ %next.attempt, %busy ]
  %unwrapped.index = add i64 %stack.index, %attempt
  %index = and i64 %unwrapped.index, 255
  %slot = getelementptr [64 x i8], ptr %slots, i64 %index
  %cached = atomicrmw xchg ptr %slot, i64 1 acquire
  switch i64 %cached, label %compare.size [ i64 0, label %map
                                            i64 1, label %busy ]
busy:
  %next.attempt = add i64 %attempt, 1
  %has.more.slots = icmp ult i64 %next.attempt, 256
  br i1 %has.more.slots, label %probe, label %fail
compare.size:
  %cached.header = inttoptr i64 %cached to ptr
  %cached.size = load i64, ptr %cached.header
  %capacity = sub i64 %cached.size, 64
  %fits = icmp ule i64 %bytes, %capacity
  br i1 %fits, label %ready, label %unmap
unmap:
  %ignored.epoch = atomicrmw add ptr %epoch, i64 1 release
  %ignored.status = call i64 asm sideeffect "syscall", "={ax},{ax},{di},{si},~{rcx},~{r11},~{memory}"(
      i64 11, i64 %cached, i64 %cached.size)
  br label %map
map:
  ; An eighth more, so that slowly growing requests do not each map again.
  %slack = lshr i64 %bytes, 3
  %padded = add i64 %bytes, %slack
  %rounded = add i64 %padded, 65599
  %size = and i64 %rounded, -65536
  ; mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
  %address = call i64 asm sideeffect "syscall", "={ax},{ax},{di},{si},{dx},{r10},{r8},{r9},~{rcx},~{r11},~{memory}"(
      i64 9, i64 0, i64 %size, i64 3, i64 34, i64 -1, i64 0)
  %is.error = icmp slt i64 %address, 0
  br i1 %is.error, label %free.slot, label %initialize
initialize:
  %ignored.order = load atomic i64, ptr %epoch acquire, align 8
  %new.header = inttoptr i64 %address to ptr
  store i64 %size, ptr %new.header
  %slot.field = getelementptr ptr, ptr %new.header, i64 1
  store ptr %slot, ptr %slot.field
  br label %ready
ready:
  %header = phi ptr [ %cached.header, %compare.size ], [ %new.header, %initialize ]
  %scratch = getelementptr i8, ptr %header, i64 64
  ret ptr %scratch
free.slot:
  store atomic i64 0, ptr %slot release, align 8
  br label %fail
fail:
  ret ptr null
}

; Returns the mapping to its slot, or to the system if it is larger than 32 MiB.
define void @release_scratch(ptr %slots, ptr %scratch) {
entry:
  %header = getelementptr i8, ptr %scratch, i64 -64
  %address = ptrtoint ptr %header to i64
  %size = load i64, ptr %header
  %slot.field = getelementptr ptr, ptr %header, i64 1
  %slot = load ptr, ptr %slot.field
  %is.large = icmp ugt i64 %size, 33554432
  br i1 %is.large, label %unmap, label %free.slot
unmap:
  %epoch = getelementptr i64, ptr %slots, i64 1
  %ignored.epoch = atomicrmw add ptr %epoch, i64 1 release
  %ignored.status = call i64 asm sideeffect "syscall", "={ax},{ax},{di},{si},~{rcx},~{r11},~{memory}"(
      i64 11, i64 %address, i64 %size)
  br label %free.slot
free.slot:
  %cached = phi i64 [ %address, %entry ], [ 0, %unmap ]
  store atomic i64 %cached, ptr %slot release, align 8
  ret void
}

; Whether no written range overlaps another range. %records holds %count records { start, end, is_written }, and has
; room for as many again. A natural merge sort orders them by start, which takes linear time for ascending tables.
define i1 @are_ranges_disjoint(ptr %records, i64 %count) {
entry:
  %spare = getelementptr [3 x i64], ptr %records, i64 %count
  br label %pass
pass:
  %source = phi ptr [ %records, %entry ], [ %target, %merged ]
  %target = phi ptr [ %spare, %entry ], [ %source, %merged ]
  br label %left.run
left.run:
  %low = phi i64 [ 0, %pass ], [ %low, %left.compare ], [ %high, %next.pair ]
  %left.last = phi i64 [ 0, %pass ], [ %middle, %left.compare ], [ %high, %next.pair ]
  %middle = add i64 %left.last, 1
  %is.final.run = icmp eq i64 %middle, %count
  br i1 %is.final.run, label %final.run, label %left.compare
left.compare:
  %left.last.record = getelementptr [3 x i64], ptr %source, i64 %left.last
  %middle.record = getelementptr [3 x i64], ptr %source, i64 %middle
  %left.last.start = load i64, ptr %left.last.record
  %middle.start = load i64, ptr %middle.record
  %left.ascends = icmp sle i64 %left.last.start, %middle.start
  br i1 %left.ascends, label %left.run, label %right.run
final.run:
  %is.sorted = icmp eq i64 %low, 0
  br i1 %is.sorted, label %sweep, label %merge
right.run:
  %right.last = phi i64 [ %middle, %left.compare ], [ %right.end, %right.compare ]
  %right.last.start = phi i64 [ %middle.start, %left.compare ], [ %right.end.start, %right.compare ]
  %right.end = add i64 %right.last, 1
  %is.right.final = icmp eq i64 %right.end, %count
  br i1 %is.right.final, label %merge, label %right.compare
right.compare:
  %right.end.record = getelementptr [3 x i64], ptr %source, i64 %right.end
  %right.end.start = load i64, ptr %right.end.record
  %right.ascends = icmp sle i64 %right.last.start, %right.end.start
  br i1 %right.ascends, label %right.run, label %merge
merge:
  %high = phi i64 [ %count, %final.run ], [ %count, %right.run ], [ %right.end, %right.compare ]
  br label %move
move:
  %left = phi i64 [ %low, %merge ], [ %next.left, %move ]
  %right = phi i64 [ %middle, %merge ], [ %next.right, %move ]
  %output = phi i64 [ %low, %merge ], [ %next.output, %move ]
  ; An exhausted run compares the other run's record with itself.
  %has.left = icmp ult i64 %left, %middle
  %has.right = icmp ult i64 %right, %high
  %left.index = select i1 %has.left, i64 %left, i64 %right
  %right.index = select i1 %has.right, i64 %right, i64 %left
  %left.record = getelementptr [3 x i64], ptr %source, i64 %left.index
  %right.record = getelementptr [3 x i64], ptr %source, i64 %right.index
  %left.start = load i64, ptr %left.record
  %right.start = load i64, ptr %right.record
  %is.left.first = icmp sle i64 %left.start, %right.start
  %takes.left = and i1 %has.left, %is.left.first
  %taken.record = select i1 %takes.left, ptr %left.record, ptr %right.record
  %taken = load [3 x i64], ptr %taken.record
  %output.record = getelementptr [3 x i64], ptr %target, i64 %output
  store [3 x i64] %taken, ptr %output.record
  %left.step = zext i1 %takes.left to i64
  %right.step = xor i64 %left.step, 1
  %next.left = add i64 %left, %left.step
  %next.right = add i64 %right, %right.step
  %next.output = add i64 %output, 1
  %has.output = icmp ult i64 %next.output, %high
  br i1 %has.output, label %move, label %next.pair
next.pair:
  %has.pair = icmp ult i64 %high, %count
  br i1 %has.pair, label %left.run, label %merged
merged:
  br label %pass
sweep:
  %index = phi i64 [ 0, %final.run ], [ %next.index, %advance ]
  %any.end = phi i64 [ 0, %final.run ], [ %next.any.end, %advance ]
  %written.end = phi i64 [ 0, %final.run ], [ %next.written.end, %advance ]
  %record.address = getelementptr [3 x i64], ptr %source, i64 %index
  %record = load [3 x i64], ptr %record.address
  %start = extractvalue [3 x i64] %record, 0
  %end = extractvalue [3 x i64] %record, 1
  %written.flag = extractvalue [3 x i64] %record, 2
  %is.written = trunc i64 %written.flag to i1
  %limit = select i1 %is.written, i64 %any.end, i64 %written.end
  %is.apart = icmp sge i64 %start, %limit
  br i1 %is.apart, label %advance, label %done
advance:
  %extends.any = icmp sgt i64 %end, %any.end
  %next.any.end = select i1 %extends.any, i64 %end, i64 %any.end
  %is.beyond.written = icmp sgt i64 %end, %written.end
  %extends.written = and i1 %is.written, %is.beyond.written
  %next.written.end = select i1 %extends.written, i64 %end, i64 %written.end
  %next.index = add i64 %index, 1
  %has.record = icmp ult i64 %next.index, %count
  br i1 %has.record, label %sweep, label %done
done:
  ret i1 %is.apart
}
