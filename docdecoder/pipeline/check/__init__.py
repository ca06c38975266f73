"""The check that every edit passes: does the sentence that it makes still hold together?"""
