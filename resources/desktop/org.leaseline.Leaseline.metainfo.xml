<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.leaseline.Leaseline</id>
  <name>Leaseline</name>
  <summary>Record and chart a Kubernetes control plane</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-only</project_license>
  <description>
    <p>
      Leaseline follows Leases, nodes, the schedulers and metrics-server through a load test, and charts them on one
      timeline. Every figure is right through a failover, and every gap says why.
    </p>
    <p>It needs a kubeconfig and nothing in the cluster, and it only reads. It exports pictures, reports and tables.</p>
  </description>
  <launchable type="desktop-id">org.leaseline.Leaseline.desktop</launchable>
  <provides>
    <binary>leaseline</binary>
    <mediatype>application/x-leaseline</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
