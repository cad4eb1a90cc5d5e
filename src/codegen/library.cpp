#include "codegen/library.hpp"

#include <algorithm>
#include <cctype>
#include <set>
#include <vector>

#include "library.wgsl.hpp"
#include "lookups.wgsl.hpp"

namespace widegrid::codegen {
namespace {

struct Declaration {
    std::string_view name;
    std::string_view text;
};

// Every "wg_..." in `text`, in order.
std::vector<std::string_view> names_in(std::string_view text) {
    std::vector<std::string_view> names;
    for (size_t start = text.find("wg_"); start != std::string_view::npos;) {
        size_t end = start;
        while (end < text.size() &&
               (std::isalnum(static_cast<unsigned char>(text[end])) != 0 || text[end] == '_'))
            ++end;
        names.push_back(text.substr(start, end - start));
        start = text.find("wg_", end);
    }
    return names;
}

std::vector<Declaration> split(std::string_view library) {
    std::vector<Declaration> declarations;
    for (size_t start = 0; start < library.size();) {
        const size_t end = std::min(library.find("\n\n", start), library.size() - 1);
        const std::string_view text = library.substr(start, end + 1 - start);
        std::string_view code = text;
        while (code.starts_with("//")) code.remove_prefix(code.find('\n') + 1);
        if (!code.empty()) declarations.push_back({names_in(code).front(), text});
        start = end + 2;
    }
    return declarations;
}

}  // namespace

std::string library_for(std::string_view shader) {
    static const std::string library = std::string(wgsl::library) + "\n" + std::string(wgsl::lookups);
    static const std::vector<Declaration> declarations = split(library);
    const std::vector<std::string_view> direct = names_in(shader);
    std::set<std::string_view> wanted(direct.begin(), direct.end());
    std::string text;
    // A declaration uses only those above it.
    for (size_t i = declarations.size(); i-- > 0;) {
        if (!wanted.contains(declarations[i].name)) continue;
        for (const std::string_view name : names_in(declarations[i].text)) wanted.insert(name);
        text.insert(0, std::string(declarations[i].text) + "\n");
    }
    return text;
}

}  // namespace widegrid::codegen
