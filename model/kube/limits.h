#pragma once

#include "model/base/times.h"

/// Limits on what files, plugins and servers may give us, each well above real use. docs/connecting.md lists them.
namespace leaseline::kube::limits {

inline constexpr qsizetype mebibyte = qsizetype(1024) * 1024;

inline constexpr qsizetype kubeconfigBytes = 8 * mebibyte;
/// After YAML aliases are expanded.
inline constexpr qsizetype kubeconfigValues = 200'000;
inline constexpr qsizetype kubercBytes = mebibyte;
inline constexpr qsizetype credentialBytes = 4 * mebibyte;
inline constexpr qsizetype headerBytes = mebibyte / 4;
inline constexpr qsizetype bodyBytes = 64 * mebibyte;
inline constexpr qsizetype gzippedBodyBytes = 16 * mebibyte;
/// One watch event, or one item of a list. etcd refuses objects over 1.5 MiB.
inline constexpr qsizetype objectBytes = 8 * mebibyte;
inline constexpr int nesting = 100;

/// A scrape is parsed as it arrives, so these bound its time, and not its memory.
struct Scrape {
    qsizetype inflatedBytes = bodyBytes;
    qsizetype gzippedBytes = gzippedBodyBytes;
};
inline constexpr Scrape apiServerScrape{256 * mebibyte, 64 * mebibyte};

inline constexpr Duration answerTime = 5s;
/// A request that is repeated less often than `answerTime` may take its whole period.
constexpr Duration answerTimeFor(Duration period)
{
    return period > answerTime ? period : answerTime;
}
/// Long enough for a sign-in through a browser.
inline constexpr Duration execPluginTime = 2min;

} // namespace leaseline::kube::limits
