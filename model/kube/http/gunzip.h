#pragma once

#include <QByteArrayView>

#include <functional>
#include <memory>

struct z_stream_s;

namespace leaseline::kube {

/// Decompresses a gzip stream with zlib, in small pieces, so that the caller can stop at a size limit. Qt has no public
/// class for gzip streams.
class Gunzip {
public:
    Gunzip();
    ~Gunzip();
    Gunzip(const Gunzip&) = delete;
    Gunzip& operator=(const Gunzip&) = delete;

    /// Stops early when `output` returns false. Returns false for a corrupt stream.
    bool feed(QByteArrayView input, const std::function<bool(QByteArrayView)>& output);
    bool isComplete() const { return m_complete; }

private:
    std::unique_ptr<z_stream_s> m_stream;
    bool m_complete = false;
};

} // namespace leaseline::kube
