#pragma once

#include "model/recording/chunk.h"
#include "model/recording/database.h"

namespace leaseline::recording {

/// Reads a recording from its start, also while it is being written.
class Reader {
public:
    /// A file that is no recording, or one of a newer format, is refused before SQLite touches it.
    static Result<std::unique_ptr<Reader>> open(const QString& path);

    explicit Reader(TrackedFile::Pointer file);

    /// The next few minutes of observations. Empty when there are no more for now.
    Result<Observations> read();

    /// Skips to the end of the file, and returns the newest observation if there is any.
    Result<std::optional<Observation>> readLast();
    /// The path changes when the file is moved.
    QString path() const { return m_database.file().shownPath(); }
    /// From 0 to 1.
    double progress() const { return m_lastStored > 0 ? double(m_lastRead) / double(m_lastStored) : 0; }

private:
    struct Row {
        qint64 first = 0;
        bool sealed = false;
        qint64 checksum = 0;
        QByteArray data;
    };

    Database::Outcome fetch(std::vector<Row>& rows);
    Result<Observations> decode(const Row& row);
    Error explain(const DatabaseError& error) const;

    Database m_database;
    ChunkDecoder m_decoder;
    qint64 m_chunkStart = 0;
    /// Sequence numbers: the last that was handed out, and the last in the file.
    qint64 m_lastRead = 0;
    qint64 m_lastStored = 0;
    Instant m_lastTime;
    std::optional<Error> m_damage;
};

} // namespace leaseline::recording
