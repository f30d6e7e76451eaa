// What LLVM's C API lacks: pass registration, options, remarks, and a few queries and utilities.

#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/Loads.h"
#include "llvm/Analysis/MemoryBuiltins.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/EHPersonalities.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ModuleSlotTracker.h"
#include "llvm/IR/ProfDataUtils.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"
#include "llvm/Transforms/Vectorize/LoopVectorize.h"
#include "llvm/Transforms/Vectorize/SLPVectorizer.h"
#include "llvm/Transforms/Vectorize/VectorCombine.h"

using namespace llvm;

namespace {

cl::opt<bool> Force("polyfold-force", cl::desc("Skip the cost model and the work threshold"));
cl::opt<bool> Threads("polyfold-threads", cl::desc("Run large loops on OpenMP threads"));
cl::opt<bool> TraceArms("polyfold-trace-arms", cl::Hidden, cl::desc("Call polyfold_trace(fast) after each guard"));
cl::opt<std::string> Schedule("polyfold-schedule", cl::value_desc("file"), cl::desc("Use this isl schedule"));
cl::opt<std::string> Deps("polyfold-deps", cl::value_desc("statement|hybrid|access"), cl::init("hybrid"),
                          cl::desc("Granularity of value-based dependences"));
cl::opt<std::string> Disable("polyfold-disable", cl::value_desc("stage,..."), cl::desc("Switch stages off"));
cl::opt<std::string> Build("polyfold-build", cl::Hidden, cl::desc("Ignored; shows a new plugin to build caches"));
cl::opt<std::string> Inject("polyfold-inject", cl::Hidden, cl::desc("Fail at a stage: panic:STAGE or budget:STAGE"));

struct Settings {
  bool force, threads, traceArms;
  const char *schedule, *deps, *disable, *inject;
};

struct Host {
  Function *function;
  FunctionAnalysisManager *analyses;
};

struct Definition {
  BasicBlock *block;
  Value *value;
};

} // namespace

extern "C" bool polyfold_distance(Function *function, const Value *a, const Value *b, uint64_t bounds[2]);
extern "C" bool polyfold_knows_pass(const char *name);
extern "C" bool polyfold_run(const char *name, Host *host, const Settings *settings);

namespace {

struct PolyfoldPass : PassInfoMixin<PolyfoldPass> {
  std::string pass;
  explicit PolyfoldPass(StringRef pass) : pass(pass) {}

  PreservedAnalyses run(Function &function, FunctionAnalysisManager &analyses) {
    Host host{&function, &analyses};
    Settings settings{Force, Threads, TraceArms, Schedule.c_str(), Deps.c_str(), Disable.c_str(), Inject.c_str()};
    return polyfold_run(pass.c_str(), &host, &settings) ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }
};

struct ScevAA : AnalysisInfoMixin<ScevAA> {
  static inline AnalysisKey Key;

  struct Result : AAResultBase {
    Function *function;
    explicit Result(Function &function) : function(&function) {}

    AliasResult alias(const MemoryLocation &a, const MemoryLocation &b, AAQueryInfo &query, const Instruction *) {
      uint64_t gap[2];
      if (query.MayBeCrossIteration || !polyfold_distance(function, a.Ptr, b.Ptr, gap))
        return AliasResult::MayAlias;
      auto fits = [](LocationSize size, uint64_t room) {
        return size.hasValue() && !size.isScalable() && size.getValue().getFixedValue() <= room;
      };
      if (gap[1] == 0)
        return AliasResult::MustAlias;
      return fits(a.Size, gap[0]) && fits(b.Size, -gap[1]) ? AliasResult::NoAlias : AliasResult::MayAlias;
    }
  };

  Result run(Function &function, FunctionAnalysisManager &) { return Result(function); }
};

bool holdsInWholeFunction(MDNode *tag, Function &function) {
  // A type node holds its name and then its parent, or its first field. The root has no parent.
  MDNode *root = dyn_cast<MDNode>(tag->getOperand(1));
  while (root && root->getNumOperands() > 1)
    root = dyn_cast<MDNode>(root->getOperand(isa<MDNode>(root->getOperand(0)) ? 0 : 1));
  auto *name = root && root->getNumOperands() ? dyn_cast<MDString>(root->getOperand(0)) : nullptr;
  if (!name)
    return false;
  StringRef owner = name->getString();
  if (!owner.consume_front("Flang function root "))
    return owner.starts_with("Simple C");
  // An external procedure `f` is `_QPf` in its root and `f_` in the module.
  bool isExternal = owner.starts_with("_QP") && function.getName() == (owner.drop_front(3) + "_").str();
  return (isExternal || owner == function.getName() ) && function.doesNotRecurse();
}

template <typename Remark> void emit(Function &function, const char *name, Instruction *at, const char *text) {
  Remark remark("polyfold", name, at);
  function.getContext().diagnose(remark << text);
}

} // namespace

extern "C" {

void polyfold_register(PassBuilder &builder) {
  if (auto *callbacks = builder.getPassInstrumentationCallbacks())
    callbacks->addClassToPassName(PolyfoldPass::name(), "polyfold");
  builder.registerPipelineParsingCallback(
      [](StringRef name, FunctionPassManager &passes, ArrayRef<PassBuilder::PipelineElement>) {
        bool known = polyfold_knows_pass(name.str().c_str());
        if (known)
          passes.addPass(PolyfoldPass(name));
        return known;
      });
  builder.registerAnalysisRegistrationCallback(
      [](FunctionAnalysisManager &analyses) { analyses.registerPass([] { return ScevAA(); }); });
  builder.registerParseAACallback([](StringRef name, AAManager &manager) {
    bool known = name == "polyfold-scev-aa";
    if (known)
      manager.registerFunctionAnalysis<ScevAA>();
    return known;
  });
  builder.registerVectorizerStartEPCallback([](FunctionPassManager &passes, OptimizationLevel level) {
    if (level == OptimizationLevel::O2 || level == OptimizationLevel::O3)
      passes.addPass(PolyfoldPass("polyfold"));
  });
}

// Runs LLVM's vectorizers on a copy of the function, which the caller erases. Each of `values` becomes its copy, or
// what has replaced that, or null.
Function *polyfold_vectorize_copy(Host *host, Value **values, size_t count) {
  struct Silence : DiagnosticHandler {
    bool handleDiagnostics(const DiagnosticInfo &) override { return true; }
  };
  ValueToValueMapTy copies;
  Function *copy = CloneFunction(host->function, copies);
  LLVMContext &context = copy->getContext();
  auto handler = context.getDiagnosticHandler();
  context.setDiagnosticHandler(std::make_unique<Silence>());
  FunctionPassManager passes;
  passes.addPass(LoopVectorizePass());
  passes.addPass(InstCombinePass());
  passes.addPass(SimplifyCFGPass(SimplifyCFGOptions().needCanonicalLoops(false).hoistCommonInsts(true).sinkCommonInsts(true)));
  passes.addPass(SLPVectorizerPass());
  passes.addPass(VectorCombinePass());
  passes.addPass(InstCombinePass());
  passes.run(*copy, *host->analyses);
  host->analyses->clear(*copy, copy->getName());
  context.setDiagnosticHandler(std::move(handler), true);
  for (Value *&value : MutableArrayRef(values, count))
    value = copies.lookup(value);
  return copy;
}

// Zero if the build has no profile data for the loop.
double polyfold_get_profiled_trip_count(BasicBlock *latch, BasicBlock *header) {
  Instruction *branch = latch->getTerminator();
  uint64_t taken, exited;
  if (!latch->getParent()->hasProfileData() || hasBranchWeightOrigin(*branch) ||
      !isa<BranchInst>(branch) || !extractBranchWeights(*branch, taken, exited))
    return 0;
  if (branch->getSuccessor(0) != header)
    std::swap(taken, exited);
  return 1 + double(taken) / double(std::max<uint64_t>(exited, 1));
}

void polyfold_remark(Host *host, int kind, const char *name, Instruction *at, const char *text) {
  auto send = kind == 0   ? emit<OptimizationRemark>
              : kind == 1 ? emit<OptimizationRemarkMissed>
                          : emit<OptimizationRemarkAnalysis>;
  send(*host->function, name, at, text);
}

void polyfold_error(Host *host, const char *text) { host->function->getContext().emitError(text); }

void polyfold_invalidate(Host *host) { host->analyses->invalidate(*host->function, PreservedAnalyses::none()); }

unsigned polyfold_vector_bits(Host *host) {
  auto &target = host->analyses->getResult<TargetIRAnalysis>(*host->function);
  return target.getRegisterBitWidth(TargetTransformInfo::RGK_FixedWidthVector).getFixedValue();
}

unsigned polyfold_vector_registers(Host *host) {
  auto &target = host->analyses->getResult<TargetIRAnalysis>(*host->function);
  return target.getNumberOfRegisters(target.getRegisterClassForType(true));
}

void polyfold_has_features(Host *host, const char **names, bool *found, size_t count) {
  auto text = [&](StringRef key) { return host->function->getFnAttribute(key).getValueAsString(); };
  const Triple &triple = host->function->getParent()->getTargetTriple();
  std::string error;
  if (const Target *target = TargetRegistry::lookupTarget(triple, error)) {
    std::unique_ptr<MCSubtargetInfo> cpu(
        target->createMCSubtargetInfo(triple, text("target-cpu"), text("target-features")));
    std::transform(names, names + count, found, [&](const char *name) { return cpu->checkFeatures(name); });
  }
}

// The query spans iterations, and scope metadata holds within one only. So do the type tags that flang gives the dummy
// arguments of an inlined call, whose root names the callee.
bool polyfold_may_alias(Host *host, Value *a, Instruction *aAccess, Value *b, Instruction *bAccess) {
  auto location = [&](Value *base, Instruction *access) {
    AAMDNodes tags;
    tags.TBAA = access->getMetadata(LLVMContext::MD_tbaa);
    if (tags.TBAA && !holdsInWholeFunction(tags.TBAA, *host->function))
      tags.TBAA = nullptr;
    return MemoryLocation::getBeforeOrAfter(base, tags);
  };
  BatchAAResults results(host->analyses->getResult<AAManager>(*host->function));
  results.enableCrossIterationMode();
  return results.alias(location(a, aAccess), location(b, bAccess)) != AliasResult::NoAlias;
}

bool polyfold_is_library_call(Host *host, CallBase *call) {
  LibFunc known;
  auto &library = host->analyses->getResult<TargetLibraryAnalysis>(*host->function);
  return library.getLibFunc(*call, known) && library.has(known);
}

bool polyfold_has_vector_variant(Host *host, CallBase *call) {
  auto &library = host->analyses->getResult<TargetLibraryAnalysis>(*host->function);
  return call->doesNotAccessMemory() && library.isFunctionVectorizable(call->getCalledOperand()->getName());
}

bool polyfold_is_in_funclet(BasicBlock *block) {
  Function &function = *block->getParent();
  if (!function.hasPersonalityFn() || !isScopedEHPersonality(classifyEHPersonality(function.getPersonalityFn())))
    return false;
  return any_of(colorEHFunclets(function).lookup(block), [](BasicBlock *color) { return !color->isEntryBlock(); });
}

Function *polyfold_import_function(Module *module, const char *text, size_t length, const char *name) {
  LLVMContext &context = module->getContext();
  bool discardsNames = context.shouldDiscardValueNames();
  context.setDiscardValueNames(false);
  SMDiagnostic error;
  auto source = parseAssemblyString(std::string(text, length), error, context);
  context.setDiscardValueNames(discardsNames);
  Function *function = source ? source->getFunction(name) : nullptr;
  if (function) {
    function->removeFromParent();
    module->getFunctionList().push_back(function);
  }
  return function;
}

// Returns `location`, a location in `parent`, as one in `function`.
DILocation *polyfold_add_subprogram(Function *function, Function *parent, DILocation *location) {
  DISubprogram *original = parent->getSubprogram();
  if (!original)
    return nullptr;
  DIBuilder builder(*function->getParent(), false, original->getUnit());
  auto flags = DISubprogram::SPFlagDefinition | DISubprogram::SPFlagOptimized | DISubprogram::SPFlagLocalToUnit;
  DISubprogram *subprogram = builder.createFunction(
      original->getUnit(), function->getName(), function->getName(), original->getFile(), original->getLine(),
      builder.createSubroutineType(builder.getOrCreateTypeArray({})), original->getLine(), DINode::FlagZero, flags);
  function->setSubprogram(subprogram);
  builder.finalizeSubprogram(subprogram);
  if (!location)
    return DILocation::get(function->getContext(), 0, 0, subprogram);
  DenseMap<const MDNode *, MDNode *> cache;
  return DebugLoc::replaceInlinedAtSubprogram(location, *subprogram, function->getContext(), cache);
}

bool polyfold_is_allocation(Host *host, CallBase *call) {
  auto &library = host->analyses->getResult<TargetLibraryAnalysis>(*host->function);
  return isRemovableAlloc(call, &library) &&
         isa_and_nonnull<UndefValue>(getInitialValueOfAllocation(call, &library, call->getType()));
}

bool polyfold_is_release(Host *host, CallBase *call) {
  return getFreedOperand(call, &host->analyses->getResult<TargetLibraryAnalysis>(*host->function));
}

bool polyfold_may_resume(Host *host) {
  return host->function->callsFunctionThatReturnsTwice() || host->function->getParent()->getFunction("llvm.eh.sjlj.setjmp");
}

BasicBlock *polyfold_split_before(Instruction *first) { return first->getParent()->splitBasicBlock(first); }

void polyfold_rejoin(BasicBlock *block) { MergeBlockIntoPredecessor(block); }

bool polyfold_has_side_effects(Instruction *instruction) { return instruction->mayHaveSideEffects(); }

const char *polyfold_variable_name(Value *value, size_t *length) {
  SmallVector<DbgVariableRecord *> records;
  findDbgUsers(value, records);
  auto isWhole = [](DbgVariableRecord *record) { return !record->hasArgList() && !record->getExpression()->getNumElements(); };
  auto found = find_if(records, isWhole);
  StringRef name = found == records.end() ? value->getName() : (*found)->getVariable()->getName();
  *length = name.size();
  return name.data();
}

bool polyfold_is_dereferenceable(LoadInst *load) {
  return isDereferenceablePointer(load->getPointerOperand(), load->getType(), load->getDataLayout());
}

BasicBlock *polyfold_split_predecessors(BasicBlock *block, BasicBlock **predecessors, size_t count) {
  return SplitBlockPredecessors(block, ArrayRef(predecessors, count), ".split");
}

void polyfold_promote(Function *function, AllocaInst **slots, size_t count) {
  DominatorTree dominators(*function);
  PromoteMemToReg(ArrayRef(slots, count), dominators);
}

bool polyfold_can_duplicate(Instruction *instruction) {
  auto *call = dyn_cast<CallBase>(instruction);
  return !instruction->isEHPad() && !instruction->getType()->isTokenTy() &&
         !(call && (call->cannotDuplicate() || call->isConvergent()));
}

void polyfold_remove_incoming(PHINode *phi, BasicBlock *predecessor) { phi->removeIncomingValue(predecessor, false); }

BasicBlock *polyfold_use_block(Use *use) {
  auto *phi = dyn_cast<PHINode>(use->getUser());
  return phi ? phi->getIncomingBlock(*use) : cast<Instruction>(use->getUser())->getParent();
}

void polyfold_redirect_uses(Value *value, Use **uses, size_t useCount, Definition *definitions, size_t count) {
  SSAUpdater updater;
  updater.Initialize(value->getType(), value->getName());
  for (auto [block, twin] : ArrayRef(definitions, count))
    updater.AddAvailableValue(block, twin);
  for (Use *use : ArrayRef(uses, useCount))
    updater.RewriteUseAfterInsertions(*use);
}

ModuleSlotTracker *polyfold_new_printer(Function *function) {
  auto *slots = new ModuleSlotTracker(function->getParent(), false);
  slots->incorporateFunction(*function);
  return slots;
}

void polyfold_free_printer(ModuleSlotTracker *slots) { delete slots; }

void polyfold_print(ModuleSlotTracker *slots, Value *value, bool whole, void (*receive)(void *, const char *),
                    void *receiver) {
  std::string text;
  raw_string_ostream stream(text);
  whole ? value->print(stream, *slots) : value->printAsOperand(stream, false, *slots);
  receive(receiver, text.c_str());
}
}
