// What the C API of LLVM 19 lacks.

#include <llvm-c/Core.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/ReplaceConstant.h>

using namespace llvm;

template <typename... Kinds> static void setScope(Instruction *instruction, SyncScope::ID scope) {
  ((isa<Kinds>(instruction) ? cast<Kinds>(instruction)->setSyncScopeID(scope) : void()), ...);
}

extern "C" void gfxlibs_set_atomic_scope(LLVMValueRef value, const char *name, size_t length) {
  Instruction *instruction = unwrap<Instruction>(value);
  SyncScope::ID scope = instruction->getContext().getOrInsertSyncScopeID({name, length});
  setScope<FenceInst, LoadInst, StoreInst, AtomicRMWInst, AtomicCmpXchgInst>(instruction, scope);
}

extern "C" void gfxlibs_expand_constant_uses(LLVMValueRef global) {
  convertUsersOfConstantsToInstructions(unwrap<Constant>(global));
}
