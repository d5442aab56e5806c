#pragma once

#include "model/recording/chunk.h"
#include "model/recording/database.h"

#include <deque>

namespace leaseline::recording {

/// Writes a run into a new file. Each flush adds a small piece; about once a minute the chunk is sealed:
/// one compressed row replaces its pieces. It follows the file when that is renamed, and restores it when it is deleted
/// or replaced.
class Writer {
public:
    /// Never overwrites a file.
    static Result<std::unique_ptr<Writer>> create(const QString& path);

    explicit Writer(TrackedFile::Pointer file);
    ~Writer();
    Q_DISABLE_COPY_MOVE(Writer)

    void append(const Observation& observation);

    /// On failure the file stays as it was, and the data waits in memory for the next flush.
    std::optional<Error> flush();

    /// Where the file was at the last flush.
    const QString& path() const { return m_path; }
    /// Returns a sentence for the user, once, after the file was moved or restored. Otherwise it returns an empty
    /// string.
    QString takeNews() { return std::exchange(m_notice, {}); }

private:
    struct Row {
        qint64 first = 0;
        qint64 last = 0;
        QByteArray data;
    };

    Database::Outcome store(const Row& row, bool sealed);
    void noteMoveOrRestore();
    void seal();

    Database m_database;
    QString m_path;
    int m_restorations = 0;
    QString m_notice;
    /// The checksum of the last row that we wrote. If the file ends with another, something was copied over it.
    qint64 m_storedChecksum = 0;
    ChunkEncoder m_encoder;
    /// The open chunk, of which the first `m_storedBytes` are in the file.
    Row m_openChunk;
    Instant m_openedAt;
    qsizetype m_storedBytes = 0;
    std::deque<Row> m_unwrittenChunks;
};

} // namespace leaseline::recording
