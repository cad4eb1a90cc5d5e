// RLE and plaintext, the two formats in which patterns are passed around.
#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <limits>
#include <memory>
#include <utility>

#include "layout/text.hpp"
#include "widegrid/error.hpp"
#include "widegrid/life.hpp"

namespace widegrid {
namespace {

constexpr uint64_t longest_side = std::numeric_limits<uint32_t>::max();
constexpr std::string_view blanks = " \t";
constexpr size_t nowhere = std::string_view::npos;

bool is_letter(std::string_view text, char lower) {
    return text.size() == 1 && std::tolower(static_cast<unsigned char>(text.front())) == lower;
}

bool is_header(std::string_view line) {
    return line.find('=') != nowhere;
}

class Reader {
public:
    Reader(std::string_view text, std::string_view name) : rest_(text), name_(name) {}

    LifePattern read() {
        if (rest_.starts_with("\xff\xfe") || rest_.starts_with("\xfe\xff"))
            throw InputError(fmt::format("{} is UTF-16; save it as UTF-8", name_));
        if (rest_.starts_with("\xef\xbb\xbf")) rest_.remove_prefix(3);
        if (!next_cells()) throw InputError(fmt::format("{} holds no pattern", name_));
        if (is_header(line_)) {
            read_header();
            if (next_line()) read_rle();
        } else if (line_.find_first_of("123456789bB$!") != nowhere) {
            read_rle();
        } else {
            read_plaintext();
        }
        return std::move(pattern_);
    }

private:
    [[noreturn]] void fail(std::string_view message) const {
        throw InputError(fmt::format("{}:{}: {}", name_, number_, message));
    }

    // Skips the comments that both formats may have.
    bool next_line() {
        while (!rest_.empty()) {
            const size_t end = std::min(rest_.find_first_of("\r\n"), rest_.size());
            line_ = rest_.substr(0, end);
            rest_.remove_prefix(end);
            if (!rest_.empty()) rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : 1);
            ++number_;
            const std::string_view text = trimmed(line_);
            if (text.starts_with("#Life 1.0") || text.starts_with("[M2]"))
                fail("only RLE and plaintext are read; save the pattern as RLE");
            if (text.starts_with("#r ")) pattern_.rule = trimmed(text.substr(3));
            if (!text.starts_with('#')) return true;
        }
        return false;
    }

    [[nodiscard]] bool at_remark() const { return trimmed(line_).starts_with('!'); }

    bool next_cells() {
        while (next_line()) {
            if (!trimmed(line_).empty() && !at_remark()) return true;
        }
        return false;
    }

    [[nodiscard]] uint64_t limited(uint64_t length) const {
        if (length > longest_side) fail(fmt::format("a pattern has at most {} cells a side", longest_side));
        return length;
    }

    [[nodiscard]] uint64_t side(std::string_view text) const {
        uint64_t length = longest_side + 1;  // It stays so if the digits overflow.
        const char* end = std::to_address(text.end());
        if (text.empty() || std::from_chars(std::to_address(text.begin()), end, length).ptr != end)
            fail(fmt::format("{:?} is not a number of cells", text.substr(0, 40)));
        return limited(length);
    }

    void read_header() {
        for (std::string_view rest = trimmed(line_); !rest.empty();) {
            const size_t equals = rest.find('=');
            const std::string_view key = trimmed(rest.substr(0, equals));
            const bool rule = key == "rule" || key == "Rule" || key == "RULE";
            if (equals == nowhere || !(rule || is_letter(key, 'x') || is_letter(key, 'y')))
                fail("the header is not like 'x = 3, y = 3, rule = B3/S23'");
            rest.remove_prefix(equals + 1);
            if (rule) {
                pattern_.rule = trimmed(rest);  // It comes last, and may hold commas.
                return;
            }
            const size_t end = std::min(rest.find_first_of(",yYrR"), rest.size());
            (is_letter(key, 'x') ? pattern_.columns : pattern_.rows) = side(trimmed(rest.substr(0, end)));
            rest = trimmed(rest.substr(end));
            if (rest.starts_with(',')) rest.remove_prefix(1);
        }
    }

    // Live cells may lie past the size in the header, which is often wrong in edited files.
    void add(const LifePattern::Run& run) {
        pattern_.rows = std::max(pattern_.rows, limited(run.row + 1));
        pattern_.columns = std::max(pattern_.columns, limited(run.column + run.length));
        LifePattern::Run* last = pattern_.runs.empty() ? nullptr : &pattern_.runs.back();
        if (last != nullptr && last->row == run.row && last->column + last->length == run.column) {
            last->length += run.length;
        } else {
            pattern_.runs.push_back(run);
        }
    }

    void read_rle() {
        // In patterns with many states, 'B' is the third. Only beside a capital 'O' is it a capital 'b'.
        const std::string_view all(line_.begin(), rest_.end());
        const std::string_view body = all.substr(0, all.find('!'));
        const bool capitals = body.find('O') != nowhere && body.find_first_of(".A") == nowhere;
        uint64_t row = 0;
        uint64_t column = 0;
        std::optional<uint64_t> count;  // A line may break inside it.
        for (bool more = true; more; more = next_line()) {
            for (const char c : line_) {
                if (blanks.find(c) != nowhere) continue;
                if (c >= '0' && c <= '9') {
                    count = limited((count.value_or(0) * 10) + static_cast<uint64_t>(c - '0'));
                    continue;
                }
                if (c == '!') return;
                const uint64_t length = std::exchange(count, std::nullopt).value_or(1);
                if (length == 0) fail("a run has the length 0");
                if (c == '$') {
                    row = limited(row + length);
                    column = 0;
                    continue;
                }
                if (c == 'o' || c == 'O' || c == 'A') {
                    add({row, column, length});
                } else if (c != 'b' && c != '.' && (c != 'B' || !capitals)) {
                    fail(fmt::format("{:?} is not a cell of a two-state RLE pattern: 'b', 'o' or '$'", c));
                }
                column = limited(column + length);
            }
        }
        if (count) fail("the pattern ends in the middle of a run");
    }

    void read_plaintext() {
        uint64_t row = 0;
        for (bool more = true; more; more = next_line()) {
            if (at_remark()) continue;
            const std::string_view cells = line_.substr(0, line_.find_last_not_of(blanks) + 1);
            for (uint64_t column = 0; column < cells.size(); ++column) {
                const char c = cells[column];
                if (std::string_view("Oo*Xx").find(c) != nowhere) {
                    add({row, column});
                } else if (c != '.' && c != ' ') {
                    fail(fmt::format("{:?} is not a cell of a plaintext pattern: '.' or 'O'", c));
                }
            }
            ++row;
            if (!cells.empty()) pattern_.rows = row;
            pattern_.columns = std::max<uint64_t>(pattern_.columns, cells.size());
        }
    }

    std::string_view rest_;
    std::string_view name_;
    std::string_view line_;
    uint64_t number_ = 0;
    LifePattern pattern_;
};

}  // namespace

LifePattern LifePattern::parse(std::string_view text, std::string_view name) {
    return Reader(text, name).read();
}

}  // namespace widegrid
