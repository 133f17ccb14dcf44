// Needs in plain words, each with the operations of GitHub's description that meet it. They are model-labelled, and
// were written before the search was. Do not tune the search on them.
export const NEEDS: [need: string, operations: string[]][] = [
  ["open a new bug report in a repository", ["issues/create"]],
  ["see which pull requests are still open", ["pulls/list"]],
  ["merge a pull request", ["pulls/merge"]],
  ["leave a comment on an issue", ["issues/create-comment"]],
  ["find out what the newest release of a project is", ["repos/get-latest-release"]],
  ["read a file from a repository", ["repos/get-content"]],
  ["which files does this pull request change", ["pulls/list-files"]],
  ["run a failed CI workflow again", ["actions/re-run-workflow", "actions/re-run-workflow-failed-jobs"]],
  ["give someone access to my repository", ["repos/add-collaborator"]],
  ["who are the members of an organization", ["orgs/list-members"]],
  ["get the commit history of a branch", ["repos/list-commits"]],
  ["what is the difference between two branches", ["repos/compare-commits"]],
  ["ask a colleague to review my pull request", ["pulls/request-reviewers"]],
  ["put a label on an issue", ["issues/add-labels"]],
  ["how many API requests do I have left", ["rate-limit/get"]],
  ["make my own copy of someone else's repository", ["repos/create-fork"]],
  ["download the logs of a CI job", ["actions/download-job-logs-for-workflow-run"]],
  ["show vulnerable dependencies of a repository", ["dependabot/list-alerts-for-repo"]],
  ["close an issue", ["issues/update"]],
  ["look for code that mentions a function across all repositories", ["search/code"]],
];
