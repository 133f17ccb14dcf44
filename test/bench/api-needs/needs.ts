// Needs in plain words, each with the operations of GitHub's description that meet it. They are model-labelled.
export type Need = [need: string, operations: string[]];

/** The search was tuned with these in view. */
export const NEEDS: Need[] = [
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

/** Written after the search was tuned. Do not tune it on them: write new ones. */
export const NEW_NEEDS: Need[] = [
  ["I want to see all the tags of this repo", ["repos/list-tags"]],
  ["set up a milestone for the next quarter", ["issues/create-milestone"]],
  ["has this PR been merged yet", ["pulls/check-if-merged", "pulls/get"]],
  ["get rid of an old branch", ["git/delete-ref"]],
  ["who follows me", ["users/list-followers-for-authenticated-user"]],
  ["fix a typo in my comment on an issue", ["issues/update-comment"]],
  ["bring my fork up to date with upstream", ["repos/merge-upstream"]],
  [
    "grab the build artifacts from last night's run",
    ["actions/list-workflow-run-artifacts", "actions/download-artifact"],
  ],
  ["temporarily turn off a workflow", ["actions/disable-workflow"]],
  ["which teams does our org have", ["teams/list"]],
  ["find popular Rust projects about parsing", ["search/repos"]],
  ["what license is this project under", ["licenses/get-for-repo"]],
  ["a contractor left, revoke their access to the repo", ["repos/remove-collaborator"]],
  ["mark all my notifications as read", ["activity/mark-notifications-as-read"]],
  ["bootstrap a new repository from our template", ["repos/create-using-template"]],
  [
    "are our self-hosted runners online",
    ["actions/list-self-hosted-runners-for-org", "actions/list-self-hosted-runners-for-repo"],
  ],
  ["write the changelog for a release automatically", ["repos/generate-release-notes"]],
  ["block a spammer", ["users/block", "orgs/block-user"]],
  ["who reviewed this pull request and what did they say", ["pulls/list-reviews", "pulls/list-review-comments"]],
  [
    "free up space by clearing the Actions cache",
    ["actions/delete-actions-cache-by-key", "actions/delete-actions-cache-by-id"],
  ],
];

/** Written later still, and more often by their purpose than by the operation's own words. Do not tune on these either. */
export const INDIRECT_NEEDS: Need[] = [
  ["make a private repository for myself", ["repos/create-for-authenticated-user"]],
  ["hand this repository over to another organization", ["repos/transfer"]],
  ["which programming languages does the project use", ["repos/list-languages"]],
  ["stop a workflow run that is hanging", ["actions/cancel-workflow-run"]],
  ["store a token so that workflows can use it", ["actions/create-or-update-repo-secret"]],
  ["approve a pull request", ["pulls/create-review"]],
  ["make Alice responsible for this issue", ["issues/add-assignees"]],
  ["notify my server whenever somebody pushes", ["repos/create-webhook"]],
  ["upload my SSH public key", ["users/create-public-ssh-key-for-authenticated-user"]],
  ["who has contributed most to the repo", ["repos/list-contributors", "repos/get-contributors-stats"]],
  ["commit a change to one file", ["repos/create-or-update-file-contents"]],
  ["did the checks pass on this commit", ["checks/list-for-ref", "repos/get-combined-status-for-ref"]],
  ["attach a binary to a release", ["repos/upload-release-asset"]],
  ["forbid force pushes to main", ["repos/update-branch-protection", "repos/create-repo-ruleset"]],
  ["create a branch", ["git/create-ref"]],
  ["invite a new hire to the organization", ["orgs/create-invitation", "orgs/set-membership-for-user"]],
  ["issues assigned to me", ["issues/list", "issues/list-for-authenticated-user"]],
  ["stop further comments on a heated issue", ["issues/lock"]],
  ["how many people cloned the repository", ["repos/get-clones"]],
  ["start a workflow by hand", ["actions/create-workflow-dispatch"]],
];
