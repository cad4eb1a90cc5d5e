// The library's readers and writers, over the functions `read` and `write` of files.ts.
#include <fmt/format.h>

#include <array>

#include "commands.hpp"
#include "gpu/browser/await.hpp"
#include "io/copy.hpp"
#include "io/npy.hpp"
#include "io/png.hpp"

namespace widegrid::web {
namespace {

class PageBytes final : public io::Bytes {
public:
    explicit PageBytes(const Js& call)
        : name_(call["name"].as<std::string>()),
          size_(call["size"].as<uint64_t>()),
          read_(call["read"].raw()) {}

    [[nodiscard]] uint64_t size() const override { return size_; }
    void read(uint64_t offset, std::span<std::byte> to) override { read_runs({&offset, 1}, to); }

    void read_runs(std::span<const uint64_t> offsets, std::span<std::byte> to) override {
        if (to.empty()) return;
        const val list = val::array();
        for (const uint64_t offset : offsets) push(list, offset);
        const gpu::Settled bytes = gpu::await(read_(list, to.size() / offsets.size()));
        if (bytes.rejection || bytes.value["length"].as<size_t>() != to.size())
            throw IoError(
                fmt::format("cannot read {}: {}", name_, bytes.rejection.value_or("it became shorter")));
        heap_view(to).call<void>("set", bytes.value);
    }

private:
    std::string name_;
    uint64_t size_;
    val read_;
};

class PageSink final : public io::Sink {
public:
    explicit PageSink(val write) : write_(std::move(write)) {}

    void append(std::span<const std::byte> cells) override {
        if (const gpu::Settled written = gpu::await(write_(heap_view(cells))); written.rejection)
            throw IoError(*written.rejection);
    }
    void finish() override {}

private:
    val write_;
};

// With a `picture`, the bytes are its decoded cells. Else they are a .npy file.
val load(const Js& call) {
    const Device& device = device_of(call["device"]);
    Options options(call["options"]);
    const auto type = options["type"].as<std::optional<Type>>();
    Storage storage = Storage::automatic;
    options["storage"].into(storage);
    options.done();
    const auto name = call["name"].as<std::string>();
    const Js picture = call["picture"];
    auto bytes = std::make_unique<PageBytes>(call);
    const io::NpyHeader layout =
        picture.given() ? io::plain_layout(picture["shape"].as<Shape>(), picture["scalar"].as<Scalar>())
                        : io::read_npy_layout(*bytes, name);
    return hand_over(io::load_source(device, *io::read_cells(std::move(bytes), layout), name,
                                     type.value_or(layout.dtype.type), storage,
                                     call["progress"].as<Progress>()));
}

// Gives the picture, if the format is PNG.
val check_save(const Js& call) {
    const Array& array = array_of(call["array"]);
    Options options(call["options"]);
    const Js format = options["format"];
    options["to"];
    options.done();
    if (!format.given() || format.choice(std::array{"npy", "png"}) == 0) return {};
    const FileInfo picture = io::png_form("the file", {array.shape(), array.type()}, ".npy");
    return object({{"shape", picture.shape}, {"scalar", to_string(picture.type)}});
}

// Writes the packed cells, after a .npy file's `header` if that is asked for.
val save(const Js& call) {
    const Array& array = array_of(call["array"]);
    PageSink sink(call["write"].raw());
    if (call["header"].as<bool>()) {
        const std::string header = io::format_npy_header({array.shape(), array.type()});
        sink.append(std::as_bytes(std::span(header)));
    }
    io::copy_out(array, sink, call["progress"].as<Progress>());
    return {};
}

constexpr auto commands = std::to_array<Command>({
    {"load", load},
    {"checkSave", check_save},
    {"save", save},
});

}  // namespace

Commands file_commands() {
    return commands;
}

}  // namespace widegrid::web
