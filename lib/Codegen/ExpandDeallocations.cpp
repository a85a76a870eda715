//===- ExpandDeallocations.cpp - Ownership without side tables ------------===//

#include "Codegen/Views.h"
#include "Dialect/Utils/ScalarBuilder.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "tweeze/Codegen/Passes.h"

namespace mlir::tweeze {
#define GEN_PASS_DEF_EXPANDDEALLOCATIONSPASS
#include "tweeze/Codegen/Passes.h.inc"
} // namespace mlir::tweeze

using namespace mlir;
using namespace mlir::tweeze;

/// Returns the op that allocated `buffer` if it is owned, or null if that is
/// not known. Ownership never passes into a callee or a region, so what one
/// hands back as owned is new.
static Operation *getOrigin(Value buffer) {
  Operation *op = getViewedBuffer(buffer).getDefiningOp();
  return isa_and_present<CallOpInterface, memref::AllocOp,
                         RegionBranchOpInterface>(op)
             ? op
             : nullptr;
}

/// Before:
///   %owned = bufferization.dealloc (%a, %b) if (%p, %q) retain (%r)
/// After, comparing addresses:
///   if (%p && %a != %r) memref.dealloc %a
///   if (%q && %b != %r && !(%p && %b == %a)) memref.dealloc %b
///   %owned = (%p && %a == %r) || (%q && %b == %r)
/// Buffers of different origins are not compared, or the code for a chain of
/// calls would grow with the square of its length.
static void expand(bufferization::DeallocOp op) {
  ScalarBuilder b(op);
  auto getAddresses = [&](ValueRange buffers) {
    return llvm::map_to_vector(buffers, [&](Value buffer) -> Value {
      return memref::ExtractAlignedPointerAsIndexOp::create(b, buffer);
    });
  };
  Values addresses = getAddresses(op.getMemrefs());
  Values retained = getAddresses(op.getRetained());
  ValueRange conditions = op.getConditions();
  auto origins = llvm::map_to_vector(op.getMemrefs(), getOrigin);

  Values owned(retained.size(), b.boolean(false));
  for (auto [i, buffer] : llvm::enumerate(op.getMemrefs())) {
    Values mustFree = {conditions[i]};
    for (auto [other, isOwned] : llvm::zip_equal(retained, owned)) {
      Value isSame = b.eq(addresses[i], other);
      mustFree.push_back(b.bitNot(isSame));
      isOwned = b.bitOr(isOwned, b.bitAnd(conditions[i], isSame));
    }
    for (size_t earlier : llvm::seq(i))
      if (!origins[i] || !origins[earlier] || origins[i] == origins[earlier])
        mustFree.push_back(b.bitNot(b.bitAnd(
            conditions[earlier], b.eq(addresses[i], addresses[earlier]))));
    b.ifThen(b.all(mustFree),
             [&, buffer = buffer] { memref::DeallocOp::create(b, buffer); });
  }
  op->replaceAllUsesWith(owned);
  op.erase();
}

namespace {
struct ExpandDeallocationsPass
    : tweeze::impl::ExpandDeallocationsPassBase<ExpandDeallocationsPass> {
  void runOnOperation() override { getOperation().walk(expand); }
};
} // namespace
