//===- Exports.cpp - The functions that C programs can call ---------------===//

#include "Compiler/Exports.h"

#include "JIT/ElementParts.h"
#include "JIT/ReadSignature.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Regex.h"

using namespace mlir;
using namespace mlir::tweeze;
using llvm::Constant;

static bool isIdentifierPart(char c) { return llvm::isAlnum(c) || c == '_'; }

static bool isValidPrefix(StringRef prefix) {
  return prefix.ends_with("_") && llvm::isAlpha(prefix.front()) &&
         llvm::all_of(prefix, isIdentifierPart);
}

/// Returns whether C, C++ or the header may define `symbol`, which starts with
/// a valid prefix and so holds an underscore.
static bool isTaken(StringRef symbol) {
  static const llvm::Regex taken(
      "^((and|not|or|xor)_eq|co_(await|return|yield)|(contract|static)_assert|"
      "(const|dynamic|reinterpret|static)_cast|thread_local|typeof_unqual|"
      "(char|wchar|u?int)[a-z0-9_]*_t|[A-Z0-9_]*_(C|MAX|MIN|WIDTH)|"
      "TWEEZE[A-Z0-9_]*)$");
  return taken.match(symbol);
}

llvm::Expected<std::vector<Export>> tweeze::readExports(ModuleOp module,
                                                        StringRef prefix) {
  if (!isValidPrefix(prefix))
    return llvm::createStringError(
        "--prefix is '" + prefix +
        "', but expected a C name that starts with a letter and ends with '_'");

  std::vector<Export> exports;
  llvm::StringSet<> symbols;
  for (auto function : module.getOps<func::FuncOp>()) {
    if (function.isExternal() && !function.symbolKnownUseEmpty(module))
      return llvm::createStringError("@" + function.getName() +
                                     " is called, but has no body");
    if (!function.isPublic())
      continue;
    std::string symbol = (prefix + function.getName()).str();
    std::replace_if(symbol.begin(), symbol.end(), std::not_fn(isIdentifierPart),
                    '_');
    if (isTaken(symbol))
      return llvm::createStringError(
          "@" + function.getName() + " would be '" + symbol +
          "' in C, which is reserved; rename it, or change --prefix");
    if (!symbols.insert(symbol).second)
      return llvm::createStringError(
          "@" + function.getName() + " would be '" + symbol +
          "' in C, as another function is; rename one");
    FailureOr<Signature> signature = readSignature(function);
    if (failed(signature))
      return llvm::createStringError("@" + function.getName() +
                                     " cannot be called from C");
    exports.push_back({function.getName().str(), symbol, *signature});
  }
  if (exports.empty())
    return llvm::createStringError("the program has no public function");
  return exports;
}

static std::string nameVariant(StringRef function, size_t variant) {
  return ("tweeze.variant" + Twine(variant) + "." + function).str();
}

namespace {
/// Builds the constants that Runtime/Aot/Call.h describes.
class Describer {
public:
  explicit Describer(llvm::Module &code) : code(code), b(code.getContext()) {}

  Constant *number(size_t value) { return b.getInt64(value); }
  Constant *text(StringRef value) {
    return b.CreateGlobalString(value, "", 0, &code);
  }

  /// Returns the address of `words`, which are numbers and pointers.
  Constant *record(ArrayRef<Constant *> words) {
    Constant *value = llvm::ConstantStruct::getAnon(code.getContext(), words);
    return new llvm::GlobalVariable(code, value->getType(), /*isConstant=*/true,
                                    llvm::GlobalValue::PrivateLinkage, value);
  }

  /// Returns the address of a word that starts as 0 and may be written.
  Constant *variable() {
    return new llvm::GlobalVariable(code, b.getInt64Ty(), /*isConstant=*/false,
                                    llvm::GlobalValue::PrivateLinkage,
                                    number(0));
  }

  Constant *describe(StringRef function, ArrayRef<Processor> processors) {
    SmallVector<Constant *> words;
    for (auto [i, processor] : llvm::enumerate(processors))
      words.append({code.getFunction(nameVariant(function, i)),
                    text(processor.machine->getTargetCPU()),
                    text(processor.features)});
    return record(words);
  }

  Constant *describe(const Signature &signature) {
    SmallVector<Constant *> words;
    for (const TensorSpec &spec : llvm::concat<const TensorSpec>(
             signature.arguments, signature.results)) {
      auto [count, size] = getParts(spec.elementType);
      auto shape = llvm::map_to_vector(
          spec.shape, [&](int64_t extent) { return number(extent); });
      words.append({number(count), number(size), number(spec.isScalar ? 1 : 0),
                    number(shape.size()), record(shape)});
    }
    return record(words);
  }

  Constant *describe(ArrayRef<FailureSite> sites) {
    SmallVector<Constant *> words;
    for (const FailureSite &site : sites)
      words.append({text(site.op), text(site.location), text(site.format)});
    return record(words);
  }

private:
  llvm::Module &code;
  llvm::IRBuilder<> b;
};
} // namespace

/// Weak functions stand in for those of libgcc, and are hidden already.
static void hideDefinitions(llvm::Module &code) {
  for (llvm::GlobalObject &object : code.global_objects())
    if (!object.isDeclaration() && !object.hasLocalLinkage() &&
        !object.hasAppendingLinkage() && !object.hasWeakAnyLinkage()) {
      object.setComdat(nullptr);
      object.setLinkage(llvm::GlobalValue::InternalLinkage);
    }
}

void tweeze::prepareVariant(llvm::Module &code, ArrayRef<Export> exports,
                            size_t variant) {
  hideDefinitions(code);
  for (const Export &function : exports) {
    llvm::Function *entry =
        code.getFunction((kEntryPrefix + function.name).str());
    entry->setName(nameVariant(function.name, variant));
    entry->setLinkage(llvm::GlobalValue::ExternalLinkage);
  }
}

void tweeze::defineExports(llvm::Module &code, const StatusLayout &status,
                           ArrayRef<Export> exports,
                           ArrayRef<Processor> processors,
                           const EmitOptions &options) {
  hideDefinitions(code);
  llvm::IRBuilder<> b(code.getContext());
  llvm::FunctionCallee runtime = code.getOrInsertFunction(
      options.chip.empty() ? "tweezeRtCallOnCpu" : "tweezeRtCallOnGpu",
      b.getInt32Ty(), b.getPtrTy(), b.getPtrTy(), b.getPtrTy());
  Describer d(code);
  Constant *sites = d.describe(status.sites);

  for (const auto &[name, symbol, signature] : exports) {
    Constant *description = d.record(
        {d.text(symbol), d.describe(name, processors),
         d.number(processors.size()), d.variable(),
         d.number(signature.arguments.size()),
         d.number(signature.results.size()), d.describe(signature),
         d.number(status.size), sites, d.number(options.simulate ? 1 : 0)});

    // What has the name so far is internal, and can do with any other.
    if (llvm::GlobalValue *namesake = code.getNamedValue(symbol))
      namesake->setName(symbol + ".internal");
    size_t count = signature.arguments.size() + signature.results.size();
    auto *function = llvm::Function::Create(
        llvm::FunctionType::get(
            b.getInt32Ty(), SmallVector<llvm::Type *>(count + 1, b.getPtrTy()),
            /*isVarArg=*/false),
        llvm::GlobalValue::ExternalLinkage, symbol, code);
    b.SetInsertPoint(llvm::BasicBlock::Create(code.getContext(), "", function));
    llvm::Value *parameters = b.CreateAlloca(b.getPtrTy(), b.getInt64(count));
    for (size_t i = 0; i < count; ++i)
      b.CreateStore(function->getArg(i),
                    b.CreateConstGEP1_64(b.getPtrTy(), parameters, i));
    b.CreateRet(b.CreateCall(
        runtime, {description, parameters, function->getArg(count)}));
  }
}
