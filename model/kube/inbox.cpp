#include "model/kube/inbox.h"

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

/// A watch that has ended must resume at once. Its last chunk has five bytes, and servers send it in a TLS record of
/// its own, which is shorter than any event. If one does not, the quiet that follows gives the end away.
bool mayEndAnswer(QByteArrayView bytes)
{
    constexpr qsizetype shortest = 100;
    constexpr QByteArrayView shortRecord("\x17\x03\x03\x00", 4);
    return bytes.size() < shortest || bytes.last(shortest).contains(shortRecord) || bytes.endsWith("\n0\r\n\r\n");
}

} // namespace

std::unique_ptr<Inbox> Inbox::divert(QAbstractSocket& socket, const RunClock& clock, std::function<void()> due)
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
    inbox->m_thread = std::thread([self = inbox.get(), &clock, due = std::move(due)] {
        if (self->receive(clock))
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

bool Inbox::receive(const RunClock& clock)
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
        if (mayEndAnswer(m_arrivals.back().bytes))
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
        readable.push_back({time, m_socket.readAll()});
    }
    if (m_socket.state() == QAbstractSocket::ConnectedState)
        dup3(m_wire, int(m_socket.socketDescriptor()), O_CLOEXEC);
    return readable;
}

} // namespace leaseline::kube

#else

namespace leaseline::kube {

std::unique_ptr<Inbox> Inbox::divert(QAbstractSocket&, const RunClock&, std::function<void()>)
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
