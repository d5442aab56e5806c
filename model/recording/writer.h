#pragma once

#include "model/recording/chunk.h"
#include "model/recording/database.h"

#include <deque>

namespace leaseline::recording {

/// Writes a run into a new file. Each flush adds a small piece; about once a minute the pieces become one
/// compressed chunk.
class Writer {
public:
    /// Never overwrites a file.
    static Result<std::unique_ptr<Writer>> create(const QString& path);

    explicit Writer(const QString& path);

    void append(const Observation& observation);

    /// On failure the file stays as it was, and the data waits in memory for the next flush.
    std::optional<Error> flush();

private:
    struct Row {
        qint64 first = 0;
        qint64 last = 0;
        QByteArray data;
    };

    std::optional<Error> insert(const Row& row, bool sealed);
    void seal();

    QString m_path;
    Database m_database;
    ChunkEncoder m_encoder;
    /// The open chunk, of which the first `m_storedBytes` are in the file.
    Row m_open;
    Instant m_openedAt;
    qsizetype m_storedBytes = 0;
    std::deque<Row> m_sealed;
};

} // namespace leaseline::recording
