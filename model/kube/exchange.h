#pragma once

#include "model/kube/endpoint.h"
#include "model/kube/gunzip.h"

#include <QNetworkReply>

namespace leaseline::kube {

/// What the caller of a request hears. No call comes after `finished`.
struct Receiver {
    /// The answer is a success, and its body follows. Optional.
    std::function<void(std::optional<WallTime> date)> opened;
    /// A piece of the body, inflated. A failure ends the request.
    std::function<std::optional<Failure>(QByteArrayView piece)> data;
    std::function<void(const std::optional<Failure>& failure)> finished;
};

/// Owns one network reply, and turns what it does into calls of a Receiver.
class Exchange : public QObject {
public:
    Exchange(QNetworkReply* reply, Endpoint endpoint, Identity identity, Receiver receiver, qsizetype gzipLimit,
             QObject* parent);

    /// Silences the exchange and deletes it soon. It is safe to call from the receiver.
    void abandon();

    /// Whether the server has begun to answer.
    bool isAnswered() const { return m_status != 0; }

private:
    void readHead();
    void readBody();
    void deliver(QByteArrayView piece);
    void conclude();
    void finish(const std::optional<Failure>& failure);
    bool isSuccess() const { return m_status >= 200 && m_status < 300; }
    Failure statusFailure() const;

    QNetworkReply* m_reply;
    Endpoint m_endpoint;
    Identity m_identity;
    Receiver m_receiver;
    qsizetype m_gzipBytesLeft;
    int m_status = 0;
    bool m_over = false;
    std::optional<Gunzip> m_gunzip;
    QByteArray m_errorBody;
    QList<QSslError> m_tlsErrors;
};

} // namespace leaseline::kube
