#pragma once

#include "model/base/result.h"

#include <QJsonValue>

namespace leaseline::kube {

/// Reads YAML or JSON as kubectl does: YAML 1.1 types, anchors and merge keys, and the last of two equal keys.
/// yaml-cpp does the parsing. Its own tree is not used, because that has no limit on size and does not apply merge
/// keys. An error gives the position and never quotes the text, which may be a secret.
Result<QJsonValue> yamlToJson(const QByteArray& text);

} // namespace leaseline::kube
