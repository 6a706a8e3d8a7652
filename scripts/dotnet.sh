#!/bin/sh
# Runs `dotnet`: the one on the PATH, or else conda-forge's, which micromamba puts in the user's cache on first use.
# It reports to nobody, and leaves no server running.
set -eu

if ! command -v dotnet >/dev/null 2>&1 || [ -z "$(dotnet --list-sdks)" ]; then
    prefix=${XDG_CACHE_HOME:-$HOME/.cache}/wits/dotnet-8
    if [ ! -e "$prefix/complete" ]; then
        if ! command -v micromamba >/dev/null 2>&1; then
            echo "The C# packages need the .NET SDK, version 8: put its dotnet on the PATH, or install micromamba." >&2
            exit 1
        fi
        echo "Installing the .NET SDK in $prefix" >&2
        micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge dotnet-sdk=8 >&2
        touch "$prefix/complete"
    fi
    # It would look for the system's ICU, which a build has no use for.
    export DOTNET_ROOT="$prefix/lib/dotnet" PATH="$prefix/lib/dotnet:$PATH" DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
fi

export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1
export DOTNET_GENERATE_ASPNET_CERTIFICATE=false NuGetAudit=false
export DOTNET_CLI_USE_MSBUILD_SERVER=0 MSBUILDDISABLENODEREUSE=1 UseSharedCompilation=false
# Each run is too short for compiling its hot code again to pay.
export DOTNET_TieredCompilation=0
exec dotnet "$@"
