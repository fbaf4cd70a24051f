"""HCL: Terraform, Packer and Terragrunt.

Blocks, locals, and the inputs and outputs of local modules are resolved. Remote modules are not.
"""
