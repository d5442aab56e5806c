#include "model/kube/http/inbox.h"

#ifdef Q_OS_LINUX

#include "model/kube/limits.h"

#include <QNetworkProxy>

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

namespace leaseline::kube {

namespace {

constexpr std::chrono::milliseconds longestQuiet = 200ms;
constexpr qsizetype mostHeld = limits::mebibyte;

/// A watch that the server drops must resume at once. Its last chunk has five bytes, and the API server sends that in
/// a TLS record of its own. Where a gateway does not, the quiet that follows gives the end away.
bool mayEndAnswer(QByteArrayView bytes)
{
    const auto endsInRecordOf = [&](char length) {
        const std::array<char, 5> header{0x17, 3, 3, 0, length};
        const auto size = std::ssize(header) + length;
        return bytes.size() >= size && std::ranges::equal(bytes.last(size).first(std::ssize(header)), header);
    };
    // In TLS 1.3, and in 1.2 with AES-GCM and with ChaCha20.
    return std::ranges::any_of(std::array<char, 3>{22, 29, 21}, endsInRecordOf) || bytes.endsWith("0\r\n\r\n");
}

} // namespace

std::unique_ptr<Inbox> Inbox::divert(QAbstractSocket& socket, const RunClock& clock, Instant until,
                                     std::function<void()> due)
{
    std::array<int, 2> pair{};
    if (socket.state() != QAbstractSocket::ConnectedState || socket.proxy().type() != QNetworkProxy::NoProxy
        || socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0, pair.data()) != 0)
        return nullptr;
    const auto descriptor = int(socket.socketDescriptor());
    auto inbox = std::make_unique<Inbox>(socket, fcntl(descriptor, F_DUPFD_CLOEXEC, 0), pair[1]);
    const bool isDiverted = inbox->m_wire >= 0 && dup3(pair[0], descriptor, O_CLOEXEC) >= 0;
    close(pair[0]);
    if (!isDiverted)
        return nullptr;
    inbox->m_thread = std::thread([self = inbox.get(), &clock, until, due = std::move(due)] {
        if (self->receive(clock, until))
            due();
    });
    return inbox;
}

Inbox::Inbox(QAbstractSocket& socket, int wire, int feed)
    : m_socket(socket)
    , m_wire(wire)
    , m_feed(feed)
{
}

Inbox::~Inbox()
{
    stop();
    close(m_wire);
    close(m_feed);
}

bool Inbox::receive(const RunClock& clock, Instant until)
{
    // Small enough for the pair to take it whole.
    std::array<char, 32768> buffer; // NOLINT(*-member-init): read fills what is used
    std::array<pollfd, 2> waits{{{m_wire, POLLIN}, {m_feed, POLLIN}}};
    for (qsizetype held = 0; held < mostHeld && poll(waits.data(), waits.size(), int(longestQuiet.count())) > 0;) {
        if (waits[1].revents != 0)
            return false;
        // If the connection is gone, the socket finds that out for itself.
        const auto size = read(m_wire, buffer.data(), buffer.size());
        if (size <= 0)
            break;
        m_arrivals.push_back({clock.peek(), {buffer.data(), size}});
        if (m_arrivals.back().time >= until || mayEndAnswer(m_arrivals.back().bytes))
            break;
        held += size;
    }
    return true;
}

void Inbox::stop()
{
    shutdown(m_feed, SHUT_RD);
    if (m_thread.joinable())
        m_thread.join();
}

std::vector<Inbox::Arrival> Inbox::empty()
{
    stop();
    std::vector<Arrival> readable;
    for (const auto& [time, bytes] : std::exchange(m_arrivals, {})) {
        // With a piece missing, the socket keeps the pair, and so sees the stream end here.
        if (send(m_feed, bytes.constData(), size_t(bytes.size()), MSG_NOSIGNAL) != bytes.size())
            return readable;
        m_socket.waitForReadyRead(0);
        // `readAll` would give each piece 16 KiB of room.
        readable.push_back({time, m_socket.read(m_socket.bytesAvailable())});
    }
    if (m_socket.state() == QAbstractSocket::ConnectedState)
        dup3(m_wire, int(m_socket.socketDescriptor()), O_CLOEXEC);
    return readable;
}

} // namespace leaseline::kube

#else

namespace leaseline::kube {

std::unique_ptr<Inbox> Inbox::divert(QAbstractSocket&, const RunClock&, Instant, std::function<void()>)
{
    return nullptr;
}

Inbox::~Inbox() = default;

std::vector<Inbox::Arrival> Inbox::empty()
{
    return {};
}

} // namespace leaseline::kube

#endif
