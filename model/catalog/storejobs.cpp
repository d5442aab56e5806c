#include "model/catalog/storejobs.h"

namespace leaseline::catalog {

// clang-format off

StoreJobs schedulerInStores()
{
    return {
        .signatures = {{"scheduler_pending_pods"}, {"scheduler_schedule_attempts_total"},
                       {"scheduler_scheduling_algorithm_duration_seconds_count"},
                       {"scheduler_scheduling_attempt_duration_seconds"},
                       {"scheduler_scheduling_attempt_duration_seconds_count"},
                       {"scheduler_e2e_scheduling_duration_seconds_count"}},
        .preferredJobs = {"kube-scheduler", "scheduler", "apiserver"},
        // OpenShift's job is called `scheduler`.
        .usualJobs = ".*kube-scheduler.*|scheduler",
        .ports = {10259, 10251},
        .staticPod = "(?:openshift-)?kube-scheduler",
        .profileLabel = "profile", .usualProfile = "default-scheduler",
        .firstWork = metric::algorithmLatency, .createdByFirstWork = {metric::attempts, metric::attemptLatency}};
}

StoreJobs controllerManagerInStores()
{
    // Operators call their jobs `controller-manager` too, and have work queues with names such as `deployment`.
    constexpr auto usualJobs = "(.*/|controlplane-)?kube-controller-manager";
    return {
        // A standby has no controller's queue. Without its gauge, only its job's name gives it away.
        .signatures = {{"leader_election_master_status", "name", "kube-controller-manager"},
                       {"workqueue_depth", "name", "garbage_collector_attempt_to_delete"},
                       {"kubernetes_build_info", "job", usualJobs}},
        .signatureLabels = {"build_date", "compiler", "git_commit", "git_tree_state", "go_version", "major", "minor",
                            "platform", "buildDate", "gitCommit", "gitTreeState", "goVersion"},
        .preferredJobs = {"kube-controller-manager", "controller-manager", "apiserver"},
        .usualJobs = usualJobs,
        .ports = {10257, 10252},
        .staticPod = "kube-controller-manager"};
}

StoreJobs apiServerInStores()
{
    return {
        // An extension API server counts its requests under the same name, but serves neither of these resources.
        // kube-apiserver asks itself for both as it starts.
        .signatures = {{"apiserver_request_total", "resource", "priorityclasses|apiservices"}},
        .signatureLabels = {"client", "code", "component", "contentType", "dry_run", "group", "resource", "scope",
                            "subresource", "verb", "version"},
        .preferredJobs = {"^apiserver$", "kube-apiserver|kubernetes-apiservers", "apiserver"},
        .usualJobs = "(.*/|kube-|kubernetes-|controlplane-)?apiservers?",
        .ports = {6443},
        .staticPod = "kube-apiserver"};
}

StoreJobs etcdInStores()
{
    return {
        // A program that only links etcd's code, as k3s does, may serve `etcd_server_has_leader` too. Only a running
        // member has an id, but some stores drop that.
        .signatures = {{"etcd_server_id"}, {"etcd_server_has_leader", "job", ".*etcd.*"}},
        .signatureLabels = {"server_id"},
        // `master` is clusterloader2's job.
        .preferredJobs = {"kube-etcd|control-?plane|^master$", "etcd", "apiserver"},
        .usualJobs = "(k8s-|kubernetes-)?etcd(-k8s)?",
        .ports = {2379, 2381, 2382, 9979},
        .staticPod = "etcd(?:-manager-main|-server)?",
        .listenFlag = "--listen-metrics-urls",
        // Some control planes keep their Events in a second etcd.
        .ownInstance = OwnInstance{"kube-system|openshift-etcd", "events|cilium|calico|clustermesh"}};
}

// clang-format on

} // namespace leaseline::catalog
