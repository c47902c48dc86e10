#!/usr/bin/env bash
# Installs the last commit outside the checkout, from a tarball and from git, and plays a game with each.
set -euo pipefail
repository=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

play() {
  printf '%s\n' {A..H}{1..8} | "$1" play --solo --seed 1 | grep '^All ships sunk'
  printf 'auto\nready\nquit\nquit\n' | "$1" play --seed 1 | grep '^You \(win\|lose\)'
}

git clone --quiet "$repository" clone
(cd clone && npm pack --silent --pack-destination "$work")
npm install --silent --global --prefix "$work/from-tarball" "$work"/de1-toolkit-*.tgz
play "$work/from-tarball/bin/de1"

npm install --silent --global --install-links --prefix "$work/from-git" "git+file://$repository"
play "$work/from-git/bin/de1"
