name: Keep up with agents

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  latest:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          cache: npm
      - name: Replace the pinned agents with the latest
        working-directory: test/agents
        run: |
          jq -r '.dependencies | keys[] + "@latest"' package.json | xargs npm install --save-exact --ignore-scripts
          npm ls
      # The agents run in a network namespace, which Ubuntu lets only root create.
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: npm run test:agents -- --reporter=verbose
