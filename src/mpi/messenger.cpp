#include "mpi/messenger.hpp"

#include <algorithm>
#include <vector>

namespace widegrid::mpi {
namespace {

using runtime::Message;
using runtime::Seat;

Seat seat_in(MPI_Comm communicator) {
    int rank = 0;
    int size = 0;
    MPI_Comm_rank(communicator, &rank);
    MPI_Comm_size(communicator, &size);
    return {static_cast<uint32_t>(rank), static_cast<uint32_t>(size)};
}

// MPI counts bytes in an int.
template <class Visit>
void in_pieces(std::span<std::byte> bytes, const Visit& visit) {
    constexpr size_t most = size_t{1} << 30;
    for (size_t done = 0; done < bytes.size(); done += most)
        visit(bytes.data() + done, static_cast<int>(std::min(bytes.size() - done, most)));
}

class MpiMessenger final : public runtime::Messenger {
public:
    explicit MpiMessenger(MPI_Comm communicator) {
        MPI_Comm_dup(communicator, &team_);
        MPI_Comm_set_errhandler(team_, MPI_ERRORS_ARE_FATAL);
        MPI_Comm host = MPI_COMM_NULL;
        MPI_Comm_split_type(team_, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
        on_host_ = seat_in(host);
        MPI_Comm_free(&host);
    }
    MpiMessenger(const MpiMessenger&) = delete;
    MpiMessenger& operator=(const MpiMessenger&) = delete;

    // A program's arrays may outlive its MPI_Finalize.
    ~MpiMessenger() override {
        int finalized = 0;
        MPI_Finalized(&finalized);
        if (finalized == 0) MPI_Comm_free(&team_);
    }

    [[nodiscard]] Seat in_team() const override { return seat_in(team_); }
    [[nodiscard]] Seat on_host() const override { return on_host_; }

    void gather(std::span<const std::byte> mine, std::span<std::byte> all) override {
        const auto count = static_cast<int>(mine.size());
        MPI_Allgather(mine.data(), count, MPI_BYTE, all.data(), count, MPI_BYTE, team_);
    }

    void broadcast(uint32_t from, std::span<std::byte> bytes) override {
        in_pieces(bytes, [&](std::byte* data, int count) {
            MPI_Bcast(data, count, MPI_BYTE, static_cast<int>(from), team_);
        });
    }

    bool any(bool mine) override {
        int flag = mine ? 1 : 0;
        MPI_Allreduce(MPI_IN_PLACE, &flag, 1, MPI_INT, MPI_LOR, team_);
        return flag != 0;
    }

    void post(std::span<const Message> sends, std::span<const Message> receives) override {
        for (const Message& message : receives) {
            in_pieces(message.bytes, [&](std::byte* data, int count) {
                MPI_Irecv(data, count, MPI_BYTE, static_cast<int>(message.peer), 0, team_,
                          &open_.emplace_back());
            });
        }
        for (const Message& message : sends) {
            in_pieces(message.bytes, [&](std::byte* data, int count) {
                MPI_Isend(data, count, MPI_BYTE, static_cast<int>(message.peer), 0, team_,
                          &open_.emplace_back());
            });
        }
    }

    void poll() override {
        int done = 0;
        MPI_Testall(static_cast<int>(open_.size()), open_.data(), &done, MPI_STATUSES_IGNORE);
    }

    void wait() override {
        MPI_Waitall(static_cast<int>(open_.size()), open_.data(), MPI_STATUSES_IGNORE);
        open_.clear();
    }

private:
    MPI_Comm team_ = MPI_COMM_NULL;
    Seat on_host_;
    std::vector<MPI_Request> open_;
};

}  // namespace

std::unique_ptr<runtime::Messenger> make_messenger(MPI_Comm communicator) {
    return std::make_unique<MpiMessenger>(communicator);
}

}  // namespace widegrid::mpi
